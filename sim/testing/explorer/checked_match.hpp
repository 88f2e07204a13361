#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/testing/invariants.hpp"

namespace sametick::explorer {

/// The game to explore.
struct Subject {
  /// Makes the match as it stands at the start. Any thread may call it. The observer may be null.
  std::function<Match(ScriptObserver* observer)> make_match;
  std::vector<TestScript> invariants;
};

struct Problem {
  /// The same for all that have one cause, as far as can be told.
  std::string key;
  std::string message;
  /// The tick was left half done.
  bool halts = false;
};

/// A match, and all that can be wrong with one of its ticks.
class CheckedMatch {
 public:
  /// Throws Error if the game or its invariants do not load.
  CheckedMatch(const Subject& subject, ScriptObserver* observer);

  /// After a problem that halts, the match must be loaded.
  std::vector<Problem> step(std::span<const Command> commands);
  void restart() { match.load(start); }

  Match match;
  const WorldImage start;
  /// Of the last step. It is null if that halted.
  const Report* report = nullptr;
  /// Stands for the time that its steps have taken, and is the same on every machine. A unit is
  /// about one Lua instruction.
  std::int64_t work = 0;

 private:
  Sandbox& sandbox_;
  Invariants invariants_;
};

}  // namespace sametick::explorer
