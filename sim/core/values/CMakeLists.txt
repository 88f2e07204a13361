# The value types and the tile map, which clients share with the server.
sametick_library(values
  SOURCES compact_list.cpp conform.cpp display.cpp fixed.cpp hashing.cpp input.cpp look.cpp
    shared_items.cpp structure.cpp tile_map.cpp value.cpp version_line.cpp
  PUBLIC sametick_text)
target_include_directories(sametick_values PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/include>)
set_property(SOURCE version_line.cpp PROPERTY COMPILE_DEFINITIONS SAMETICK_VERSION="${PROJECT_VERSION}")
