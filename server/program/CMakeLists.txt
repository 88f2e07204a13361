# The public entry point: <sametick/server/main.hpp>.
sametick_library(server SOURCES command_line.cpp
  PUBLIC sametick_sim
  PRIVATE sametick_admin sametick_serve sametick_theatre sametick_tools CLI11::CLI11 fmt::fmt)
target_include_directories(sametick_server PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
# The flags are parsed once, and CLI11 is slow to optimise.
target_compile_options(sametick_server PRIVATE -O0)

sametick_program(sametick-server SOURCES main.cpp LINKS sametick_server)
