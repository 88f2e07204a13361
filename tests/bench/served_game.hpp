#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/bench/process.hpp"

namespace sametick::bench {

/// The server's own histogram of the wall time that its ticks take.
struct TickTimes {
  /// For each bound in seconds, how many ticks took no longer. The last bound is infinite.
  std::map<double, double> within;

  TickTimes since(const TickTimes& before) const;
  double count() const { return within.empty() ? 0 : within.rbegin()->second; }
  /// The bounds between which it lies, as text.
  std::string quantile(double share) const;
};

/// `sametick-server serve` on loopback, with a data folder of its own and all else as by default.
class ServedGame {
 public:
  ServedGame(const CoreSplit& cores, const std::string& game,
             const std::vector<std::string>& flags);
  ServedGame(const ServedGame&) = delete;
  ServedGame& operator=(const ServedGame&) = delete;
  ~ServedGame();

  const std::string& address() const;
  const Process& process() const { return *process_; }
  TickTimes tick_times(const std::string& metric = "sametick_tick_seconds") const;
  /// How many datagrams its socket had no room for.
  double overflows() const;

  /// Throws unless it ends well and has left a recording.
  void stop();

 private:
  std::filesystem::path folder_;
  std::optional<Process> process_;
  std::string address_;
  std::string http_address_;
};

}  // namespace sametick::bench
