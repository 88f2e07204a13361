#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sametick/protocol/game.hpp>
#include <sametick/sim/shown.hpp>
#include <sametick/sim/tile_map.hpp>

namespace sametick::shown {

struct Entity {
  EntityId id;
  /// Never null, nor is `look`.
  const Kind* kind = nullptr;
  const Look* look = nullptr;
  /// Exact for the player's own entity, and otherwise within 1/8 tile.
  Vec position;
  Vec velocity;
  /// In turns.
  Fixed facing;
  /// Empty for none.
  Name team;
  /// Who controls it.
  std::optional<PlayerNumber> player;
  /// One for each of `kind->states`. Unset where this client may not see it.
  std::span<const Value> states;
  Tick animation_start;

  /// Unset if there is no such state, or this client may not see it.
  const Value& state(const Name& name) const;
  /// The frame of its animation for its facing, or else its look's glyph.
  const std::string& glyph(Tick now) const;
};

/// The part of the world that a client sees, at one moment.
struct View {
  Tick tick;
  /// How far the moment lies towards the next tick, from 0 up to 1.
  Fixed fraction;
  /// The entity that this client controls. Null for a spectator, or a player who has none.
  EntityId you;
  /// The middle of the view, for a camera, and how far it reaches.
  Vec eye;
  Fixed sight;
  /// In id order.
  std::vector<Entity> entities;

  /// Null if it is not in view.
  const Entity* find(EntityId id) const;
};

struct Event {
  Tick tick;
  Name name;
  std::vector<Field> fields;
  /// An event with a place may have been lost on the way. The others all arrive, in order.
  std::optional<Vec> position;
  /// Its line for the feed, with the blanks filled in. Empty for none.
  std::string text;

  friend bool operator==(const Event&, const Event&) = default;
};

struct TileChange {
  Cell cell;
  TileIndex tile = 0;

  friend bool operator==(const TileChange&, const TileChange&) = default;
};

struct Player {
  PlayerNumber number{};
  /// How events, states and choices refer to this player.
  EntityId seat;
  std::string name;
  Name team;
  bool bot = false;
  /// One for each of Game::scoreboard. Unset where this client may not see it.
  std::vector<Value> scores;

  friend bool operator==(const Player&, const Player&) = default;
};

struct ChatLine {
  static constexpr std::size_t max_characters = 256;

  /// Empty for a notice from the server itself.
  std::string sender;
  /// Unset for a spectator or the server.
  std::optional<PlayerNumber> player;
  bool team_only = false;
  std::string text;

  friend bool operator==(const ChatLine&, const ChatLine&) = default;
};

/// How the server's time runs.
struct Timeline {
  static constexpr double max_speed = 64;

  /// A recording that is compared with an edited game can be shown under either.
  enum class Scripts : std::uint8_t { only, edited, recorded };

  bool paused = false;
  /// 1 is the game's own tick rate.
  double speed = 1;
  /// Whether the server plays a recording, from `first` to `last`, and takes PlaybackRequests.
  bool recording = false;
  Tick first;
  Tick last;
  Scripts scripts = Scripts::only;
  /// Paused by an error in the game, until its host mends it.
  bool halted = false;

  friend bool operator==(const Timeline&, const Timeline&) = default;
};

struct PlaybackRequest {
  enum class Action : std::uint8_t { pause, resume, step, set_speed, seek, switch_scripts };

  Action action = Action::pause;
  /// How far to step, either way, or the tick to seek.
  std::int64_t ticks = 0;
  double speed = 1;

  friend bool operator==(const PlaybackRequest&, const PlaybackRequest&) = default;
};

/// Asks a server that plays a recording for the fields of any entity, in view or not.
struct InspectRequest {
  /// `place` takes the entity that is nearest to it. `next` and `previous` go through all, by id.
  enum class Action : std::uint8_t { close, entity, place, next, previous };

  Action action = Action::close;
  EntityId entity;
  Vec place;

  friend bool operator==(const InspectRequest&, const InspectRequest&) = default;
};

/// The fields of one entity at the recording's present tick, in words.
struct Inspection {
  struct Field {
    std::string name;
    std::string value;
    /// Empty unless the recorded game has another value than the edited one.
    std::string recorded;

    friend bool operator==(const Field&, const Field&) = default;
  };

  /// Null while nothing is inspected.
  EntityId entity;
  std::string title;
  /// Unset if it is not on the map.
  std::optional<Vec> position;
  std::vector<Field> fields;

  friend bool operator==(const Inspection&, const Inspection&) = default;
};

struct Room {
  std::string name;
  std::string game;
  std::string map;
  /// People, not counting bots.
  std::uint32_t players = 0;
  std::uint32_t bots = 0;
  std::uint32_t spectators = 0;
  std::uint32_t max_players = 0;
  bool needs_password = false;
  bool halted = false;

  friend bool operator==(const Room&, const Room&) = default;
};

}  // namespace sametick::shown
