find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)

sametick_library(udp
  SOURCES endpoint.cpp event_loop.cpp socket.cpp socket_address.cpp subnet.cpp
  PUBLIC sametick_files sametick_transport Threads::Threads
  PRIVATE fmt::fmt)
target_include_directories(sametick_udp SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_compile_definitions(sametick_udp PRIVATE ASIO_STANDALONE ASIO_NO_DEPRECATED)
