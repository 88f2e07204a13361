#pragma once

#include "sim/replay/records.hpp"
#include "sim/testing/explorer/checked_match.hpp"
#include "sim/testing/explorer/play.hpp"

namespace sametick::explorer {

struct Finding {
  std::string message;
  /// A whole `.tick` file, in whose last tick the problem shows.
  replay::Bytes recording;
  std::int64_t ticks = 0;
  std::size_t commands = 0;
};

/// Plays what led to a problem again from the start, shrinks it within a fixed amount of work, and
/// records it. A problem that shows only with the loads that the search made is one of those loads.
Finding make_finding(const Subject& subject, const Problem& problem, const Play& play);

}  // namespace sametick::explorer
