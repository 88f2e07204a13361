sametick_library(room_rig SOURCES rig.cpp sample_traffic.cpp wiretap.cpp yard.cpp
  PUBLIC sametick_room sametick_client PRIVATE PkgConfig::zstd fmt::fmt)
sametick_library(storm SOURCES storm.cpp view_check.cpp
  PUBLIC sametick_room_rig PRIVATE sametick_replay fmt::fmt)

sametick_test(room
  SOURCES door_test.cpp feel_test.cpp page_test.cpp secrets_test.cpp view_test.cpp
    whole_system_test.cpp
  LINKS sametick_storm)
