#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <sametick/sim/presentation.hpp>
#include <sametick/sim/version.hpp>
#include <sametick/sim/world.hpp>

#include "sim/core/world_image.hpp"
#include "sim/script/game/match_setup.hpp"
#include "sim/script/game/round_state.hpp"
#include "sim/script/sandbox/script_overrun.hpp"

namespace sametick {

class Sandbox;
struct Game;

/// A world that runs a Lua game, in rounds. The first round starts, and loads its map, in the first
/// step.
class Match {
 public:
  /// Throws GameError.
  Match(MatchSetup setup, MatchHost host);
  Match(Match&& other) noexcept;
  Match& operator=(Match&& other) noexcept;
  ~Match();

  /// World::step, within the scripts' allowance. Throws ScriptOverrun, and must then be loaded.
  const Report& step(std::span<const Command> commands = {});
  /// Runs a tick that this match has run before, in silence, and with the allowance for a replay.
  void step_again(std::span<const Command> commands);

  /// The world and the scripts' variables. The world costs only what has changed since the last
  /// save.
  WorldImage save() const;
  /// To be called when scripts have run outside a step, before the next save.
  void forget_last_save();
  /// Throws Error unless these very scripts have saved it, and must then be loaded again.
  void load(const WorldImage& saved);
  /// Takes over the variables of a save by other scripts, and returns those that have no place
  /// here.
  std::vector<std::string> take_over_variables(const WorldImage& saved);
  /// Hands an entity of other scripts to the game's migration function, which may change its kind
  /// and its states, or leave it with no kind. `states` has no field of the engine's. Returns false
  /// if there is no such function. Throws Error for a mistake in it.
  bool migrate(EntityId id, Name& kind, std::vector<SavedField>& states);
  bool has_migration() const;

  World& world();
  const World& world() const;
  const MatchSetup& setup() const;
  const MapSource& map_source() const;
  const Presentation& presentation() const;
  /// What `game.about` gives as the `id`. It may be empty.
  const std::string& game_id() const;
  /// The host's maps and those that the game generates, sorted.
  std::vector<std::string> map_names() const;
  /// Where the scripts run, and what they have declared, for the code that runs tests.
  Sandbox& sandbox();
  const Game& game() const;
  /// The names of the host's functions that the game uses, sorted.
  std::vector<std::string> host_functions() const;
  /// The maps that the last step took from the host. A recording needs them to run that step again.
  std::span<const std::shared_ptr<const Map>> maps_just_loaded() const;

  /// Tries each of the host's maps against the game's tiles, kinds and states.
  MapFindings check_maps() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Eight seconds, doubled up to three times while many thousands are awake, so that the share of
/// time that saving takes does not grow with the world.
std::int64_t usual_ticks_between_saves(const World& world);
/// Whether a live room saves at this tick. Rooms of different names do so at different ticks.
bool is_save_due(const World& world, std::string_view room);

/// The command that seats a bot.
Join bot_join(PlayerNumber player);

/// The message for a match whose second run, in a fresh interpreter, parted from its first.
std::string two_runs_differ(Tick tick);

/// What reports call an entity: `the match`, `player Ann`, `imp 37` or `marine 52 (Ann)`. The name
/// of its player may be empty.
std::string entity_title(EntityId id, const Name& kind, std::string_view player);
/// The name of the player that an entity is, or is controlled by. It is empty if there is none.
std::string_view player_name_of(const World& world, EntityId id);

/// A fault of the world's last tick, as in `tick 1412: imp 37: games/arena/imp.lua:14: ...`.
std::string describe(const Fault& fault, const World& world);
/// The file and line of a fault or, with none, all its message. Faults of one place are one
/// problem, whatever the values that they name.
std::string_view place_of(const Fault& fault);

}  // namespace sametick
