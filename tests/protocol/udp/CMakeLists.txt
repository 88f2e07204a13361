sametick_test(udp SOURCES event_loop_test.cpp socket_test.cpp subnet_test.cpp
  LINKS sametick_udp sametick_transport_rigs)
