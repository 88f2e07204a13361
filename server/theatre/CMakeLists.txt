# Recordings, shown to clients as if they were live.
sametick_library(theatre
  SOURCES replay_serve.cpp theatre.cpp
  PUBLIC sametick_replay sametick_replay_tools sametick_room
  PRIVATE sametick_serve fmt::fmt)
