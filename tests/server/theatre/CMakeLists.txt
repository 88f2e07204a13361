sametick_test(theatre SOURCES theatre_test.cpp
  LINKS sametick_client sametick_recording_checks sametick_theatre)
