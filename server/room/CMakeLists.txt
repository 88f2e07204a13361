# Rooms, and the way in to them. Nothing here has a socket or reads a clock.
sametick_library(room
  SOURCES front.cpp gathering.cpp room.cpp seats.cpp server.cpp
  PUBLIC sametick_broadcast sametick_script
  PRIVATE sametick_host fmt::fmt)
