# Many rooms behind one port, on a pool of threads.
sametick_library(hall
  SOURCES ban_list.cpp hall.cpp hosted_room.cpp reloader.cpp remote.cpp room_keeper.cpp
    saved_rooms.cpp tally.cpp worker_pool.cpp
  PUBLIC sametick_config sametick_recording sametick_room sametick_udp
  PRIVATE sametick_host fmt::fmt)
