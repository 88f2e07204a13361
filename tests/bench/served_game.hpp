#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tests/bench/process.hpp"

namespace sametick::bench {

/// The wall times of the last ticks of some rooms, as the server gives them.
struct TickTimes {
  std::vector<double> took_ms;
  std::vector<double> delay_ms;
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
  /// It is empty unless the flags ask for that listener.
  const std::string& web_address() const { return web_address_; }
  const Process& process() const { return *process_; }
  /// How many ticks all its rooms have run.
  double ticks() const;
  /// Adds those of a room's last ticks.
  void add_tick_times(const std::string& room, std::size_t count, TickTimes& times) const;
  /// How many datagrams its socket had no room for.
  double overflows() const;

  /// Throws unless it ends well and has left a recording.
  void stop();

 private:
  std::string get(const std::string& path) const;

  std::filesystem::path folder_;
  std::optional<Process> process_;
  std::string address_;
  std::string http_address_;
  std::string web_address_;
};

}  // namespace sametick::bench
