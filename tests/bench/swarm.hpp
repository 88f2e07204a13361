#pragma once

#include <span>

#include <sametick/sim/movement.hpp>

#include "tests/bench/measure.hpp"

namespace sametick::bench {

/// Perfectly elastic circles in a walled square, as both sides set them up. The square's floor runs
/// from 1 to `1 + side` on both axes; sleepers lie in a second walled square to its right.
struct Swarm {
  static constexpr int tick_rate = 60;
  static constexpr Fixed radius = 0.4_fx;
  static constexpr Fixed speed = 4;

  int movers = 0;
  int tiles_per_body = 8;
  /// So many of the oldest are destroyed, and so many spawned, in each tick.
  std::size_t churn = 0;
  int sleepers = 0;

  int side() const { return side_for(movers); }
  int sleepers_side() const { return side_for(sleepers); }
  /// Each in a cell of its own.
  std::vector<Motion> mover_starts() const;
  std::vector<Vec> sleeper_places() const;
  /// Somewhere for those that churn spawns. Each side goes round this list.
  std::vector<Motion> newcomers() const;
  /// Throws unless all are there, in the square and as fast as they began, and the sleepers sleep.
  void check(std::string_view side_name, std::span<const Motion> motions, std::size_t asleep) const;

 private:
  int side_for(int bodies) const;
};

std::unique_ptr<Runner> sametick_swarm(const Swarm& swarm);

enum class ChipmunkIndex { tree, hash };
std::unique_ptr<Runner> chipmunk_swarm(const Swarm& swarm, ChipmunkIndex index,
                                       double cell_tiles = 0);

}  // namespace sametick::bench
