# One match with its seats and clients. Nothing here has a socket or a disk, or reads a clock.
sametick_library(room
  SOURCES checkpoint.cpp lag.cpp room.cpp room_clients.cpp saved_players.cpp seats.cpp tick_pacer.cpp
  PUBLIC sametick_log sametick_match sametick_names sametick_replication_server sametick_saves
  PRIVATE fmt::fmt)
