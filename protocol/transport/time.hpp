#pragma once

#include <chrono>

namespace sametick::net {

/// The transport reads no clock: callers pass the steady clock's time, or a virtual one that starts
/// at `Time{}`. The times given to one object must not go backwards.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

/// The deadline of something that waits for nothing.
inline constexpr Time never = Time::max();

constexpr double seconds_in(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

constexpr Duration from_seconds(double seconds) {
  return std::chrono::ceil<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace sametick::net
