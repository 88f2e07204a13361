sametick_library(tiled
  SOURCES canvas.cpp element.cpp json_reader.cpp json_to_tmx.cpp library.cpp object.cpp
    properties.cpp scene.cpp shape.cpp tile_data.cpp tiled_map.cpp tileset.cpp xml_reader.cpp
  PUBLIC sametick_reading
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::zstd ZLIB::ZLIB)
