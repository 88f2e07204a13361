#pragma once

#include <cstdint>
#include <vector>

#include <sametick/client/client.hpp>

namespace sametick::cli {

/// Counts durations to a tenth of a millisecond, in memory that does not grow with their number.
class Histogram {
 public:
  /// Longer ones count as this.
  static constexpr std::chrono::seconds longest{60};

  void add(client::Duration duration);
  /// The least that `percent` of them do not exceed. Zero if there are none.
  double percentile_ms(unsigned percent) const;

 private:
  std::vector<std::uint64_t> counts_;
  std::uint64_t total_ = 0;
};

}  // namespace sametick::cli
