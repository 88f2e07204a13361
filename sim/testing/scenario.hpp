#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/replay/records.hpp"
#include "sim/script/match/open_game.hpp"
#include "sim/script/sandbox/copied_value.hpp"

namespace sametick {

struct Scenario {
  std::string name;
  CopiedValue options;
  /// As the sandbox that has read the file keeps it.
  int function;
  std::string place;
};

/// A Lua file of a game's `tests` folder, whose scenarios each play a fresh match of that game.
///
/// It runs beside the game's scripts, with globals of its own, so `require` gives it the very
/// modules that the game uses.
class ScenarioFile {
 public:
  static constexpr std::int64_t max_ticks = 1'000'000;

  /// Reads the names of its scenarios. `path` is within the game's folder. Throws Error.
  ScenarioFile(OpenedGame game, MatchHost host, std::string path, std::string text);

  const std::vector<std::string>& names() const { return names_; }
  bool has_invariants() const { return has_invariants_; }

  /// Plays one twice, each time in fresh interpreters, and returns why it failed, if it did: an
  /// expectation that does not hold, a script error, or two runs that differ. Safe to call from
  /// several threads. The observer, which may be null, sees the first run.
  std::optional<std::string> run(std::size_t index, ScriptObserver* observer = nullptr) const;
  /// Plays one once more, and gives its match as a `.tick` file. Throws if that cannot start.
  replay::Bytes record(std::size_t index) const;

 private:
  std::pair<MatchSetup, MatchHost> prepare(const Scenario& scenario) const;

  OpenedGame game_;
  MatchHost host_;
  std::string path_;
  std::string text_;
  std::vector<Scenario> scenarios_;
  std::vector<std::string> names_;
  bool has_invariants_ = false;
};

}  // namespace sametick
