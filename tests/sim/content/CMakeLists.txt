sametick_library(map_checks SOURCES map_checks.cpp
  PUBLIC sametick_content PRIVATE PkgConfig::zstd ZLIB::ZLIB)

sametick_test(content
  SOURCES game_folder_test.cpp text_map_test.cpp tiled_files_test.cpp tiled_meaning_test.cpp
  LINKS sametick_map_checks)
