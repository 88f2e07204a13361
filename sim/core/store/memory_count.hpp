#pragma once

#include <cstdint>

#include "sim/core/values/structure.hpp"

// What the parts of a world count as against its limit on memory. The figures are near their real
// sizes. They decide which calls fail, so a change to one is a change to the rules.

namespace sametick::memory_count {

inline constexpr std::uint64_t entity_bytes = 192;
using sametick::value_bytes;
inline constexpr std::uint64_t timer_bytes = 64;
inline constexpr std::uint64_t delayed_action_bytes = 80;
inline constexpr std::uint64_t look_bytes = 384;

/// What a value holds besides itself.
inline std::uint64_t held_by(const Value& value) {
  return value.type() < Type::text ? 0 : held_bytes(value);
}

inline std::uint64_t of_delayed_action(const List& arguments) {
  std::uint64_t bytes = delayed_action_bytes;
  for (const Value& argument : arguments) bytes += value_bytes + held_by(argument);
  return bytes;
}

}  // namespace sametick::memory_count
