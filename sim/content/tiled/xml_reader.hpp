#pragma once

#include <string_view>

#include "sim/content/tiled/element.hpp"

namespace sametick::tiled {

/// Parses normalised UTF-8. Entities that a document declares are never expanded or fetched.
Element read_xml(std::string_view text, std::string_view file, Budget& budget);

}  // namespace sametick::tiled
