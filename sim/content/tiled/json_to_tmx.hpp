#pragma once

#include "sim/content/tiled/element.hpp"

namespace sametick::tiled {

/// Rewrites what read_json gave as the TMX elements that mean the same. The root's tag becomes
/// "map", "tileset" or "template", or stays empty if the file is none of these.
void translate_json_to_tmx(Element& root, Budget& budget);

}  // namespace sametick::tiled
