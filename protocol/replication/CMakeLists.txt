# The messages, and the end that reads a world from them. It knows no rules.
sametick_library(replica
  SOURCES
    client_messages.cpp codec.cpp game_message.cpp input_stream.cpp mirror.cpp replica.cpp
    server_messages.cpp shown.cpp
  PUBLIC sametick_values sametick_transport sametick_wire
  PRIVATE PkgConfig::zstd fmt::fmt)
target_include_directories(sametick_replica PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/protocol/include>)

# The end that shows a World to many viewers.
sametick_library(broadcast
  SOURCES
    broadcast.cpp describe_game.cpp map_bands.cpp news.cpp roster.cpp scene.cpp screen.cpp
    snapshot_writer.cpp viewer.cpp viewport.cpp viewport_sending.cpp wording.cpp
  PUBLIC sametick_replica sametick_sim)
