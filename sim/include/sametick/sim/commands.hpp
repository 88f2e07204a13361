#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <sametick/sim/input.hpp>
#include <sametick/sim/value.hpp>

namespace sametick {

struct Join {
  PlayerNumber player{};
  std::string name;
  /// Opaque to the simulation: lets a host find a returning player's seat. At most 64 characters.
  std::string identity;
  bool bot = false;
  /// What the host has kept of this player's saved states. If it does not fit the rules, even after
  /// Rules::migrate_saved, the join is a fault. What the rules do not declare is passed over.
  std::vector<Field> saved;

  friend bool operator==(const Join&, const Join&) = default;
};

struct Leave {
  PlayerNumber player{};

  friend bool operator==(const Leave&, const Leave&) = default;
};

/// Holds until the next one, so only changes need be sent.
struct SetInput {
  PlayerNumber player{};
  Input input;

  friend bool operator==(const SetInput&, const SetInput&) = default;
};

struct Choose {
  PlayerNumber player{};
  Name choice;
  List arguments;

  friend bool operator==(const Choose&, const Choose&) = default;
};

/// An operator's command: an action that the match performs at once.
struct Operate {
  Name action;
  List arguments;

  friend bool operator==(const Operate&, const Operate&) = default;
};

/// Replaces a player's saved states by what the host has kept, and runs Rules::on_reload. If that
/// does not fit, it is a fault, and the player leaves.
struct LoadSaved {
  PlayerNumber player{};
  std::vector<Field> saved;

  friend bool operator==(const LoadSaved&, const LoadSaved&) = default;
};

struct Rank {
  /// Counted from 1.
  std::int64_t place = 0;
  std::string name;
  Value value;
  bool is_you = false;

  friend bool operator==(const Rank&, const Rank&) = default;
};

/// A page of a leaderboard: its top or, with a player, the places around that player.
struct SetRanks {
  Name board;
  std::optional<PlayerNumber> player;
  std::vector<Rank> ranks;

  friend bool operator==(const SetRanks&, const SetRanks&) = default;
};

/// How many ticks the world that a player sees lies behind the tick that takes the player's input.
/// It holds until the next one.
struct SetLag {
  PlayerNumber player{};
  Fixed lag;

  /// To an eighth of a tick, which is finer than a client's picture, and short in a recording.
  static Fixed rounded(Fixed lag) { return Fixed((lag * 8).round()) / 8; }

  friend bool operator==(const SetLag&, const SetLag&) = default;
};

/// All that reaches a match from outside. One that does not fit the world is a fault, and is
/// skipped.
using Command = std::variant<Join, Leave, SetInput, Choose, Operate, LoadSaved, SetRanks, SetLag>;

}  // namespace sametick
