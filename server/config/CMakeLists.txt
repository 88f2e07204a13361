# What a host asks of `serve`, from flags, variables and a file.
sametick_library(config
  SOURCES config_file.cpp configuration.cpp keys.cpp layer.cpp printing.cpp
  PUBLIC sametick_room sametick_udp
  PRIVATE sametick_host fmt::fmt sametick_toml)
# It runs once, and toml++ is slow to optimise.
target_compile_options(sametick_config PRIVATE -O0)
