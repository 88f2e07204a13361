#pragma once

#include <string_view>

#include "sim/content/tiled/element.hpp"

namespace sametick::tiled {

/// Parses normalised UTF-8 that starts with "{", in JSON's own vocabulary. An object becomes a
/// child whose tag is its key, or the key of the array that it stands in; any other member becomes
/// an attribute. Of arrays of plain values only a layer's tile ids are kept.
Element read_json(std::string_view text, std::string_view file, Budget& budget);

/// Whether a JSON file is something other than a map, such as a tileset or a template. A damaged
/// file that may be a map counts as one, so that loading it names the damage.
bool is_other_json(std::string_view text);

}  // namespace sametick::tiled
