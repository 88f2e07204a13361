sametick_test(replay
  SOURCES damage_test.cpp format_test.cpp playback_test.cpp trace_test.cpp verify_test.cpp
  LINKS sametick_recording_checks)

add_subdirectory(checks)
