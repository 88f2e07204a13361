# The messages, with their writers and their checking readers.
sametick_library(messages
  SOURCES client_messages.cpp codec.cpp game_message.cpp input_messages.cpp server_messages.cpp
    shown.cpp state_patch.cpp
  PUBLIC sametick_values sametick_transport sametick_wire
  PRIVATE PkgConfig::zstd fmt::fmt)
target_include_directories(sametick_messages PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/protocol/include>)
