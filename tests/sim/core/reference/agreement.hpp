#pragma once

#include <string>

#include "tests/sim/core/scenario/scenario.hpp"

namespace sametick::testing {

struct Agreement {
  /// The first difference, or empty.
  std::string difference;
  /// What the run covered.
  std::map<std::string, std::size_t> calls;
  std::size_t capped_pairs = 0;
  std::size_t most_overlaps = 0;
};

/// Plays a scenario in the engine and in the reference. After each tick, compares every call that
/// each made, every entity, and the engine's report with what did change.
Agreement play_beside_reference(const Scenario& scenario, int ticks);

}  // namespace sametick::testing
