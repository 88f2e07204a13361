sametick_test(replication
  SOURCES interest_test.cpp records_test.cpp secrets_test.cpp
  LINKS sametick_rig)
