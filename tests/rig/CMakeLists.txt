# The real scheduler and real clients on virtual time, for the tests of every layer between them.
sametick_test_library(rig
  SOURCES rig.cpp sample_traffic.cpp simulated_disk.cpp simulated_workers.cpp stored_server.cpp
    view_check.cpp wiretap.cpp yard.cpp
  PUBLIC sametick_client sametick_replication_client sametick_scheduler sametick_test_support
  PRIVATE PkgConfig::zstd fmt::fmt)
