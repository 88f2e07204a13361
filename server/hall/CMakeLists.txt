# Many rooms behind one port, on a pool of threads.
sametick_library(hall
  SOURCES ban_list.cpp hall.cpp hosted_room.cpp reloader.cpp remote.cpp room_keeper.cpp
    saved_rooms.cpp tally.cpp worker_pool.cpp
  PUBLIC sametick_config sametick_recording sametick_room sametick_udp
  PRIVATE sametick_host fmt::fmt)
# These small files share their headers, and compile faster as one.
set_target_properties(sametick_hall PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
