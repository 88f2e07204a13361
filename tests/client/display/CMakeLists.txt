sametick_test(display
  SOURCES canvas_test.cpp map_layer_test.cpp screen_test.cpp widgets_test.cpp
  LINKS sametick_display sametick_rig)
