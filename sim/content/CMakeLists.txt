sametick_library(content
  SOURCES decimal.cpp folder_listing.cpp game_folder.cpp legend.cpp map_file.cpp read_file.cpp
    saved_text.cpp text_map.cpp
  PUBLIC sametick_values
  PRIVATE fmt::fmt)
