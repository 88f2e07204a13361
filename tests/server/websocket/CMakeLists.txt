sametick_test(websocket
  SOURCES bridge_test.cpp frames_test.cpp
  LINKS sametick_websocket)
