#include "client_cli/bots/histogram.hpp"

#include <algorithm>

namespace sametick::cli {
namespace {

constexpr int steps_per_ms = 10;
using Steps = std::chrono::duration<std::int64_t, std::ratio<1, 1000 * steps_per_ms>>;

}  // namespace

void Histogram::add(client::Duration duration) {
  const auto step = static_cast<std::size_t>(
      std::chrono::round<Steps>(std::clamp<client::Duration>(duration, {}, longest)).count());
  if (step >= counts_.size()) counts_.resize(step + 1);
  ++counts_[step];
  ++total_;
}

double Histogram::percentile_ms(unsigned percent) const {
  std::uint64_t below = 0;
  for (std::size_t step = 0; step < counts_.size(); ++step) {
    below += counts_[step];
    if (below > 0 && below * 100 >= total_ * percent)
      return static_cast<double>(step) / steps_per_ms;
  }
  return 0;
}

}  // namespace sametick::cli
