sametick_program(sametick-server SOURCES command_line.cpp main.cpp
  LINKS sametick_admin sametick_serve sametick_theatre sametick_tools CLI11::CLI11 fmt::fmt)
target_compile_definitions(sametick-server PRIVATE SAMETICK_VERSION="${PROJECT_VERSION}")
# The flags are parsed once, and CLI11 is slow to optimise.
target_compile_options(sametick-server PRIVATE -O0)
