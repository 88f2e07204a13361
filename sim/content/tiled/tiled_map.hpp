#pragma once

#include <filesystem>

#include "sim/content/map_file.hpp"

namespace sametick::tiled {

/// Loads a map that Tiled saved as XML or as JSON. docs/maps.md gives the rules.
///
/// `library` opens the files as elements, `scene` resolves groups and templates, and `canvas`
/// flattens the layers into cells. One `budget` bounds them all.
Map load_tiled_map(const MapFiles& files, const std::filesystem::path& path,
                   const MapOptions& options);

}  // namespace sametick::tiled
