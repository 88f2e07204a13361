#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/replay/records.hpp"

namespace sametick::replay {

/// One Zstandard frame. It may refer to `prefix`, and codes the stretches between `cuts`, which are
/// ascending offsets, each with statistics of its own.
Bytes compress(std::span<const std::uint8_t> bytes, std::span<const std::uint8_t> prefix = {},
               std::span<const std::size_t> cuts = {});

/// Throws Error if the bytes are not such a frame, or would unpack to more than the limit.
Bytes decompress(std::span<const std::uint8_t> packed, std::span<const std::uint8_t> prefix,
                 std::size_t limit_bytes);

}  // namespace sametick::replay
