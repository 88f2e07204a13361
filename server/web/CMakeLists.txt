# The listener for browsers: the page's files, and the way into the WebSocket bridge.
sametick_library(web
  SOURCES forwarding.cpp page.cpp site.cpp
  PUBLIC sametick_http sametick_log sametick_websocket
  PRIVATE fmt::fmt PkgConfig::xxhash ZLIB::ZLIB)
