# Carries the game's datagrams over WebSockets. This is the only part that includes wslay.
sametick_library(websocket
  SOURCES accept_key.cpp bridge.cpp frames.cpp message_batch.cpp socket.cpp
  PUBLIC sametick_files sametick_transport Threads::Threads
  PRIVATE PkgConfig::crypto PkgConfig::sodium wslay::wslay)
