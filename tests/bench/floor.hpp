#pragma once

#include "tests/bench/measure.hpp"
#include "tests/bench/process.hpp"

namespace sametick::bench {

/// One direction of a scene's traffic, for all its clients together.
struct Flow {
  double datagrams_per_tick = 0;
  std::size_t datagram_bytes = 0;
};

struct Load {
  std::size_t clients = 0;
  int tick_rate = 30;
  Flow up;
  Flow down;
};

/// The processor time per tick of the least that any server must do for this load: a bare loop that
/// once a tick receives, decrypts, encrypts and sends. A round is a second. Throws if it drops any.
Timing measure_floor(const CoreSplit& cores, const Load& load, int rounds);

}  // namespace sametick::bench
