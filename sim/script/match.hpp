#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <sametick/sim/presentation.hpp>
#include <sametick/sim/version.hpp>
#include <sametick/sim/world.hpp>

#include "sim/content/game_source.hpp"
#include "sim/content/map.hpp"

namespace sametick {

/// With its maps and its commands, all that decides a match. A recording's header holds it.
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

  friend bool operator==(const MatchSetup&, const MatchSetup&) = default;
};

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

/// A script ran out of memory, or of a tick's budget of work. That is not deterministic, so it is
/// no Error and no script can catch it: the match is over, and its world is left half way through a
/// tick.
class ScriptOverrun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Game;

struct MapFindings {
  std::vector<std::string> problems;
  std::vector<std::string> warnings;
};

/// A world that runs a Lua game, in rounds.
///
/// Whatever the game declares, the match entity has these states, which everyone may see: `round`
/// (an integer, from 1), `map` and `next_map` (texts), and `winner` and `result` (texts, set only
/// between the end of a round and the start of the next). It has the action `change_map`, which
/// starts a new round on the map that it is given by name. There are two events with a field
/// `text`: `announce`, and `round_over`, which also has `winner`. The first round starts, and loads
/// its map, in the first step.
class Match {
 public:
  /// Throws GameError.
  Match(MatchSetup setup, MatchHost host);
  Match(Match&& other) noexcept;
  Match& operator=(Match&& other) noexcept;
  ~Match();

  /// World::step, within the scripts' budget. Throws ScriptOverrun.
  const Report& step(std::span<const Command> commands = {});

  /// Scripts keep no state, so World::load is all that it takes to go to another moment.
  World& world();
  const World& world() const;
  const MatchSetup& setup() const;
  const Presentation& presentation() const;
  /// The host's maps and those that the game generates, sorted.
  std::vector<std::string> map_names() const;
  /// For the rest of this part.
  const Game& game() const;
  /// The names of the host's functions that the game uses, sorted.
  std::vector<std::string> host_functions() const;
  /// The maps that the last step took from the host. A recording needs them to run that step again.
  std::span<const std::shared_ptr<const Map>> maps_just_loaded() const;

  /// Tries each of the host's maps against the game's tiles, kinds and states.
  MapFindings check_maps() const;
  /// If the scripts' own variables no longer stand as they did after loading, a message that names
  /// the first such variable. It takes some tens of microseconds.
  std::optional<std::string> find_hidden_state() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// The message for a match whose second run, in a fresh interpreter, parted from its first.
std::string two_runs_differ(Tick tick);

/// As in `tick 1412: imp 37: games/arena/imp.lua:14: ...`.
std::string describe(const Fault& fault, Tick tick);

}  // namespace sametick
