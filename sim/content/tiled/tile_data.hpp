#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/content/tiled/element.hpp"

namespace sametick::tiled {

/// A global tile id without its four flip bits, which change only how the tile is drawn.
constexpr std::uint32_t without_flips(std::uint32_t gid) { return gid & 0x0FFFFFFF; }

/// Fails at `element` unless the text is a 32-bit number.
std::uint32_t parse_gid(const Element& element, std::string_view text);

/// The tile ids of a `<data>` element or of one of its chunks, without flip bits. Fails unless
/// there are exactly `count`, and never unpacks more than that.
std::vector<std::uint32_t> decode_tiles(const Element& data, const Element& block,
                                        std::size_t count);

}  // namespace sametick::tiled
