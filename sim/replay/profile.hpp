#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sim/core/world_observer.hpp"
#include "sim/replay/playback.hpp"

namespace sametick::replay {

/// Where the time of a playback went. Every list has the costliest first.
struct Profile {
  static constexpr std::size_t most_slow_ticks = 10;

  struct Phase {
    TickPhase phase{};
    std::int64_t ns = 0;
    /// The part of that in which scripts ran, with what they had the engine do.
    std::int64_t script_ns = 0;
  };
  struct Function {
    std::string name;
    std::string file;
    int line = 0;
    std::uint64_t calls = 0;
    /// On its own lines, with what those had the engine do, and that with the functions it called.
    std::int64_t own_ns = 0;
    std::int64_t total_ns = 0;
  };
  struct Line {
    std::string file;
    int line = 0;
    std::int64_t ns = 0;
    /// The function of the engine's that took most of that, if any did.
    std::string native;
  };
  struct SlowTick {
    Tick tick;
    std::int64_t ns = 0;
    TickPhase costliest{};
  };

  std::int64_t ticks = 0;
  std::int64_t ns = 0;
  std::vector<Phase> phases;
  std::vector<Function> functions;
  std::vector<Line> lines;
  std::vector<SlowTick> slowest;
  /// Each stack has its phase and then its frames, outermost first, with semicolons between them.
  std::map<std::string, std::int64_t> stacks;
  /// Why the playback stopped early, if it did.
  std::optional<std::string> overrun;
};

struct ProfileOptions {
  PlaybackOptions playback;
  /// The ticks to measure.
  Tick first;
  Tick last;
  /// A clock that is cheap to read, and the time that this thread has run. Both are in ns.
  std::function<std::int64_t()> steady_ns;
  std::function<std::int64_t()> cpu_ns;
  /// Told of the ticks of both runs.
  Progress progress;
};

/// Runs the ticks twice: once to count the calls, which would distort the times, and once to sample
/// the scripts' stack. The time that sampling takes is left out. Throws as Playback does.
Profile profile(const Recording& recording, const ProfileOptions& options);

}  // namespace sametick::replay
