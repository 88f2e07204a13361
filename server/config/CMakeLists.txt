# What a host asks of `serve`, from flags, variables and a file.
sametick_library(config
  SOURCES config_file.cpp configuration.cpp game_lookup.cpp keys.cpp layer.cpp printing.cpp
  PUBLIC sametick_players sametick_room sametick_udp
  PRIVATE fmt::fmt sametick_toml)
target_compile_definitions(sametick_config PRIVATE
  SAMETICK_SOURCE_GAMES="${PROJECT_SOURCE_DIR}/games" SAMETICK_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
# It runs once, and toml++ is slow to optimise.
target_compile_options(sametick_config PRIVATE -O0)
