find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

sametick_library(content
  SOURCES decimal.cpp folder_listing.cpp game_folder.cpp legend.cpp map_file.cpp read_file.cpp
    saved_text.cpp text_map.cpp
    tiled/canvas.cpp tiled/element.cpp tiled/json_reader.cpp tiled/json_to_tmx.cpp
    tiled/library.cpp tiled/object.cpp tiled/properties.cpp tiled/scene.cpp tiled/shape.cpp
    tiled/tile_data.cpp tiled/tiled_map.cpp tiled/tileset.cpp tiled/xml_reader.cpp
  PUBLIC sametick_values
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::zstd ZLIB::ZLIB)
