#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <sametick/sim/error.hpp>
#include <sametick/sim/rules.hpp>

#include "sim/content/game_source.hpp"
#include "sim/content/map/map.hpp"

namespace sametick {

class ScriptObserver;
class WorldObserver;

inline constexpr std::uint64_t no_memory_limit = std::uint64_t{1} << 60;

/// All that decides a match, apart from its maps and commands. A recording's header holds it.
struct MatchSetup {
  GameSource source;
  std::uint64_t seed = 0;
  /// The host's overrides of the game's settings, as they were typed.
  std::map<std::string, std::string> settings;
  /// The maps that MatchHost::maps can give, sorted.
  std::vector<std::string> map_names;
  /// The map that the host asked for, which is then played in every round. Empty leaves it to the
  /// game.
  std::string map;
  std::uint32_t max_players = 64;
  /// Buttons that must keep these bits, so that recorded input keeps its meaning under edited
  /// scripts. Match::setup() has the whole list; a new match leaves it empty.
  std::vector<std::string> buttons;
  /// The version of the rules. A new match has the newest.
  std::uint32_t rules = rules_version;
  /// The limit on the world's memory.
  std::uint64_t memory_bytes = Limits::usual_memory_bytes;

  friend bool operator==(const MatchSetup&, const MatchSetup&) = default;
};

/// The setup of a match that was recorded under older rules, as it goes on under the newest.
inline MatchSetup under_newest_rules(MatchSetup setup) {
  setup.rules = rules_version;
  if (setup.memory_bytes == no_memory_limit) setup.memory_bytes = Limits::usual_memory_bytes;
  return setup;
}

/// Gives a map by its name, or throws Error.
using MapSource = std::function<std::shared_ptr<const Map>(const std::string& name)>;

/// What a match needs from the program that runs it. Only `maps` is required.
struct MatchHost {
  MapSource maps;
  /// C++ behaviour, which a script names wherever it could give a function.
  Functions functions;
  /// Takes what scripts print, and warnings about maps, as lines that are safe to show.
  std::function<void(const std::string& line)> print;
  /// The processor time that this thread has used. With it, a script is also stopped when the few
  /// Lua operations whose cost cannot be counted have taken too long. Called often.
  std::function<std::int64_t()> cpu_time_ms;
  /// Whether each tick has run to its end before, with these scripts. The limits on scripts are
  /// then wider, and none depends on the machine.
  bool replays = false;
  /// Lowers the limit of the setup, for a match that comes from somebody else.
  std::uint64_t most_memory_bytes = no_memory_limit;
  /// For tools. Each must outlive the match.
  WorldObserver* world_observer = nullptr;
  ScriptObserver* script_observer = nullptr;
};

/// A game that does not load. what() is its first problem, and says how many more there are.
class GameError : public Error {
 public:
  explicit GameError(std::vector<std::string> problems);
  /// Each starts with a file and a line.
  const std::vector<std::string>& problems() const { return *problems_; }

 private:
  std::shared_ptr<const std::vector<std::string>> problems_;
};

struct MapFindings {
  std::vector<std::string> problems;
  std::vector<std::string> warnings;
  /// What is worth saying only when somebody asks for a check.
  std::vector<std::string> remarks;
};

}  // namespace sametick
