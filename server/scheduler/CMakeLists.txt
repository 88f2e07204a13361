# Many rooms behind one port, on a pool of threads.
sametick_library(scheduler
  SOURCES counters.cpp live_room.cpp live_room_match.cpp reloader.cpp
    room_directory.cpp room_opener.cpp room_scheduler.cpp router.cpp scheduler_proxy.cpp
    seat_counts.cpp socket_service.cpp status.cpp turn_queue.cpp worker_pool.cpp
  PUBLIC sametick_storage sametick_websocket
  PRIVATE fmt::fmt)
