#pragma once

#include <optional>
#include <string>

#include "sim/script/game.hpp"

namespace sametick {

struct RoundResult {
  /// Empty for a draw.
  std::string winner;
  /// Without it, the result is told in plain words.
  std::optional<std::string> text;
  double pause_s = 5;
};

/// Returns false, and does nothing, if the round has already ended.
bool end_round(World& world, const RoundResult& result);

/// Gives the match the states and actions that every game has.
void declare_rounds(Rules& rules, Game& game);
/// Adds the banner and the countdown that stand between two rounds.
void present_rounds(Presentation& presentation);

/// The course that every match takes: a round on a map, a pause, and a round on the next map. All
/// its state is the match entity's.
class Rounds {
 public:
  /// All must outlive it. `game` may be filled in later.
  Rounds(Sandbox& sandbox, const Game& game, const MatchSetup& setup, const MapSource& maps)
      : sandbox_(sandbox), game_(game), setup_(setup), maps_(maps) {}

  /// Adds the functions that declare_rounds() has named.
  void add_functions(Rules& rules);

  /// The host's maps that have been taken since this was last cleared.
  std::vector<std::shared_ptr<const Map>> loaded;

 private:
  void start(World& world, const std::string& map_name);
  void join(World& world, const Call& call) const;
  std::shared_ptr<const Map> load_map(const std::string& name);
  std::string map_after(const std::string& name) const;

  Sandbox& sandbox_;
  const Game& game_;
  const MatchSetup& setup_;
  const MapSource& maps_;
};

/// The host's maps and those that the game generates, sorted.
std::vector<std::string> all_map_names(const MatchSetup& setup, const Game& game);
/// Throws Error, with the nearest name, unless the host has such a map or the game generates it.
void require_map(const std::string& name, const MatchSetup& setup, const Game& game);

}  // namespace sametick
