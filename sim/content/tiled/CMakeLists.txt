find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

sametick_library(tiled
  SOURCES canvas.cpp element.cpp json_reader.cpp json_to_tmx.cpp library.cpp object.cpp
    properties.cpp scene.cpp shape.cpp tile_data.cpp tiled_map.cpp tileset.cpp xml_reader.cpp
  PUBLIC sametick_reading
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::zstd ZLIB::ZLIB)
# These small files share their headers, and compile faster as one.
set_target_properties(sametick_tiled PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
