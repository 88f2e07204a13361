#pragma once

#include <cstdint>
#include <iterator>

#include "sim/core/values/hashing.hpp"

namespace sametick::explorer {

/// SplitMix64. The standard library's distributions differ between its makers, and these do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() { return mix(state_ += spread(1)); }
  /// From 0 up to a count that is not 0.
  std::size_t below(std::size_t count) { return bits() % count; }
  /// Both ends are included.
  std::int64_t between(std::int64_t least, std::int64_t most) {
    const std::uint64_t span = static_cast<std::uint64_t>(most) - static_cast<std::uint64_t>(least);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(least) +
                                     (span == UINT64_MAX ? bits() : bits() % (span + 1)));
  }
  bool percent(std::size_t chance) { return below(100) < chance; }
  /// There must be an item.
  template <typename Items>
  const auto& pick(const Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::uint64_t state_;
};

}  // namespace sametick::explorer
