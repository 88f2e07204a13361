sametick_test(scheduler
  SOURCES fair_shares_test.cpp room_scheduler_test.cpp worker_pool_test.cpp
  LINKS sametick_recording_checks sametick_rig)
