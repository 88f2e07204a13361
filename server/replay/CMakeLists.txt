# The rooms of `replay serve`: one that shows a recording, and one that plays on from it.
sametick_library(replay_rooms
  SOURCES branch_room.cpp inspector.cpp local_room.cpp replay_room.cpp
  PUBLIC sametick_scheduler
  PRIVATE fmt::fmt)
