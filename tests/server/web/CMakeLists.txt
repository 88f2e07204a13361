sametick_test(web
  SOURCES forwarding_test.cpp site_test.cpp
  LINKS sametick_web ZLIB::ZLIB)
