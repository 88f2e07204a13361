sametick_library(transport_rigs SOURCES dial_rig.cpp pair_rig.cpp PUBLIC sametick_transport)

sametick_test(transport
  SOURCES
    congestion_test.cpp connection_test.cpp handshake_test.cpp message_stream_test.cpp
    migration_test.cpp noise_test.cpp parts_test.cpp protocol_page_test.cpp
  LINKS sametick_transport_rigs nlohmann_json::nlohmann_json)

# It replaces the allocator, so it is a program of its own.
sametick_test(transport-allocation SOURCES allocation_test.cpp
  LINKS sametick_allocation_count sametick_transport_rigs)
