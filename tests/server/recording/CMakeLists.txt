sametick_test(recording
  SOURCES disk_test.cpp recovery_test.cpp
  LINKS sametick_recording sametick_recording_checks)
set_target_properties(test-recording PROPERTIES UNITY_BUILD ON)
