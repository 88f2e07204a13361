#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sametick::websocket {

/// Why the server refused a WebSocket or cut it off.
enum class Rejection : std::uint8_t {
  address_limit,
  total_limit,
  /// A frame was malformed, too long, or text.
  bad_frame,
  frame_rate,
  /// No whole message came in time.
  silent,
};

/// The enumerators' names, for a metric's label.
inline constexpr std::array<std::string_view, 5> rejection_names{
    "address_limit", "total_limit", "bad_frame", "frame_rate", "silent"};

struct Metrics {
  std::uint64_t count(Rejection reason) const {
    return rejections[static_cast<std::size_t>(reason)];
  }

  /// With those that are closing.
  std::size_t open = 0;
  std::uint64_t discarded_datagrams = 0;
  std::array<std::uint64_t, rejection_names.size()> rejections{};
};

}  // namespace sametick::websocket
