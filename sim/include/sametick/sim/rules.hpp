#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sametick/sim/look.hpp>
#include <sametick/sim/movement.hpp>
#include <sametick/sim/value.hpp>
#include <sametick/sim/version.hpp>

namespace sametick {

class World;

/// What a thinker, action or hook is told. The arguments are valid until it returns.
struct Call {
  EntityId self;
  /// In a touch, the other entity.
  EntityId other;
  /// In a touch or a wall hit, where `self` was at that moment.
  Vec point;
  /// Those of an action or a choice. A wall hit has the middle of the cell, and the wall's normal.
  std::span<const Value> arguments;
};

/// Behaviour. It must keep all its state in the world. If it throws Error, the call is abandoned,
/// the tick's report lists a fault, and the tick goes on.
using Function = std::function<void(World&, const Call&)>;
/// By the names that kinds and scripts know them by.
using Functions = std::map<std::string, Function, std::less<>>;

struct Thinker {
  /// Empty for none.
  std::string function;
  /// Ticks between calls. With 0, it runs once, and again only after World::think_at.
  std::int32_t every = 1;
  /// Millionths of a tick on top of `every`. Each call falls on the tick nearest to its exact time.
  std::int32_t millionths = 0;
};

/// What an entity is made of. Each `std::string` in it names one of Rules::functions, or is empty.
struct Kind {
  Name name;
  /// The kinds that it extends, nearest last. A query for one of them finds this kind too.
  std::vector<Name> ancestors;

  std::optional<Body> body;
  /// Two bodies meet only if the layer of each is in the other's mask.
  Name layer = "default";
  /// The mask: the layers in `touches`, or all layers if that is empty, less those in `ignores`.
  std::vector<Name> touches;
  std::vector<Name> ignores;
  Controller controller;

  /// An entity without a look is never sent to a client.
  std::optional<Look> look;
  std::vector<Animation> animations;
  Audience audience;

  std::vector<StateSpec> states;
  /// The repertoire: for each action that it can perform, the function that does so.
  std::map<Name, std::string> actions;
  Thinker thinker;

  bool can_sleep = true;
  /// It wakes when an entity that a player controls comes this near. At most 64.
  Fixed waking_radius;

  std::string on_spawn;
  /// When two bodies begin to overlap.
  std::string on_touch;
  std::string on_wall;
  std::string on_sleep;
  std::string on_wake;
  std::string on_destroy;

  /// What walks tile by tile does not step into a cell whose middle its body covers, or that it is
  /// stepping into. It counts while the body stands still and is static, or walks so itself.
  bool blocks_walkers = false;

  /// A copy under a new name, to be changed further.
  Kind extended(const Name& new_name) const;
  /// Adds a state, or replaces the one of the same name.
  Kind& declare(StateSpec state);
};

/// A message that a player may send, such as a vote or a purchase. Its function runs only with
/// arguments that fit, and with the player's seat as `self`.
struct Choice {
  Name name;
  std::vector<StateSpec> arguments;
  std::string function;
};

/// The arguments as the choice's function would get them, each that is left out or unset being its
/// `initial`. Throws Error if they do not fit.
List conform(const List& arguments, const Choice& choice);

/// Ranks all players that a host has kept by one of their saved states. The match and the seat each
/// have a list under its name, which SetRanks fills with records of `place`, `name`, `value` and
/// `you`.
struct Leaderboard {
  static constexpr std::uint32_t max_size = 100;

  Name name;
  Name state;
  std::uint32_t size = 10;
  bool lowest_first = false;
};

/// Has the world keep where its entities were, for Filter::seen_by.
struct LagCompensation {
  /// In ticks, and at most a second.
  Fixed max_lag;
  /// Whether walls hide entities from players.
  bool line_of_sight = false;
};

struct Limits {
  static constexpr std::uint32_t most_entities = 1U << EntityId::slot_bits;
  static constexpr std::uint32_t most_players = 4096;
  static constexpr std::uint64_t usual_memory_bytes = std::uint64_t{512} << 20;

  /// A world may have lower limits than these two. The match and each seat count as entities.
  std::uint32_t entities = most_entities;
  std::uint32_t players = most_players;

  /// The most that the entities may hold, as World::memory() counts it.
  std::uint64_t memory_bytes = usual_memory_bytes;

  static constexpr std::size_t kinds = 4096;
  static constexpr std::size_t states_per_kind = 256;
  static constexpr std::size_t functions = 65535;
  static constexpr std::size_t layers = 64;
  static constexpr std::size_t teams = 255;
  static constexpr std::size_t player_name_characters = 32;
  static constexpr std::size_t player_identity_characters = 64;
  static constexpr Fixed sight = 256;
  static constexpr std::size_t random_streams = 256;
  static constexpr std::size_t arguments = 16;
  static constexpr std::size_t timers_per_entity = 64;
  static constexpr std::size_t delayed_actions_per_entity = 1024;
  static constexpr std::int64_t delay_ticks = std::int64_t{1} << 40;
  /// Actions that one phase may start with.
  static constexpr std::size_t queued_actions = 1U << 20;
  /// Actions that cause actions are cut off at this depth, or at this count in one phase.
  static constexpr int chain_depth = 64;
  static constexpr std::size_t chained_actions = 65536;
  static constexpr std::size_t events_per_tick = 65536;
  /// Events that follow each other to an unchanged team or group count as one.
  static constexpr std::size_t event_recipients_per_tick = std::size_t{1} << 24;
  static constexpr std::size_t faults_per_tick = 64;
  /// A pair of bodies is passed over only if each has this many nearby bodies of lower id.
  static constexpr int contacts_per_body = 32;
  static constexpr Fixed waking_radius = 64;
  static constexpr int path_steps = 1024;
};

/// A game, as the simulation sees it. Order of declaration never affects a result.
struct Rules {
  int tick_rate = 30;
  Functions functions;
  std::vector<Kind> kinds;

  /// The match and each player's seat are entities too, with no body or look. So they have states,
  /// actions, timers and a thinker like any other, and they outlive World::clear. The match spawns
  /// before the first tick; a seat spawns on joining and is destroyed on leaving.
  Kind match{.name = "match"};
  Kind seat{.name = "seat"};
  std::vector<Choice> choices;
  std::vector<Name> teams;

  /// The first is what a new map is filled with.
  std::vector<TileType> tiles{
      {.name = "floor", .look = {.glyph = ". ", .color = 0x444444}},
      {.name = "wall", .solid = true, .opaque = true, .look = {.glyph = "##", .color = 0x8a8a8a}}};

  /// How far a player sees, until World::set_sight says otherwise.
  Fixed sight = 32;
  Limits limits;
  /// Keeps to the instructions that every processor has. The results are the same, only slower.
  bool portable = false;
  /// Only what plays back a match from an older release lowers this.
  std::uint32_t version = rules_version;

  std::vector<Leaderboard> leaderboards;
  /// Rewrites, within a tick, what another version of the game has saved of a player. It may be
  /// empty, and may throw Error.
  std::function<void(std::vector<Field>&)> migrate_saved;
  /// Names the function that runs for a seat after LoadSaved, or is empty.
  std::string on_reload;
  std::optional<LagCompensation> lag_compensation;

  /// Whether the seat has a saved state.
  bool saves_players() const;
};

}  // namespace sametick
