#pragma once

#include <cstddef>
#include <span>

namespace sametick::net {

/// Starts to bring memory into the cache. A server sleeps between ticks and then visits each client
/// once, so nearly all that it reads of one is cold, and waiting for it is most of the cost.
template <typename Item>
void prefetch(std::span<const Item> items) {
  constexpr std::size_t line_bytes = 64;
  const auto* const bytes = reinterpret_cast<const char*>(items.data());
  for (std::size_t at = 0; at < items.size_bytes(); at += line_bytes)
    __builtin_prefetch(bytes + at);
}

}  // namespace sametick::net
