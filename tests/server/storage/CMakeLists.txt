sametick_test(storage
  SOURCES crash_simulation_test.cpp disk_test.cpp keeping_test.cpp recovery_test.cpp
  LINKS sametick_recording_checks sametick_rig sametick_storage fmt::fmt)
