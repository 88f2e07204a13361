# Both ends of HTTP/1.1, on Asio. This is the only part that includes http-parser.
sametick_library(http
  SOURCES client.cpp connection.cpp message.cpp parser.cpp request_reader.cpp server.cpp
  PUBLIC sametick_udp
  PRIVATE fmt::fmt http_parser::http_parser Threads::Threads)
target_include_directories(sametick_http SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_compile_definitions(sametick_http PRIVATE ASIO_STANDALONE ASIO_NO_DEPRECATED)
