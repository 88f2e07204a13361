sametick_library(headless
  SOURCES headless.cpp json_lines.cpp orders.cpp
  PUBLIC sametick_launch sametick_display
  PRIVATE sametick_value_json fmt::fmt)
