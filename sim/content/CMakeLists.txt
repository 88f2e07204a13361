# Reading files, text and numbers as people save them. Light enough for any part to link.
sametick_library(reading SOURCES decimal.cpp read_file.cpp saved_text.cpp PUBLIC sametick_values)

add_subdirectory(tiled)

sametick_library(content
  SOURCES folder_listing.cpp game_folder.cpp legend.cpp map_file.cpp text_map.cpp
  PUBLIC sametick_reading
  PRIVATE sametick_tiled fmt::fmt)
