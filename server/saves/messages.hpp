#pragma once

#include <variant>

#include "server/saves/tick_saves.hpp"

// What a room and the store say to each other. Each side deals with the other's messages in order.
//
// A match writes a player's data under a lease. The lease is *loaded* from the tick in which the
// store's data entered the match, until a tick that touches the player is refused. A tick is
// refused, as a whole, unless all whom it touches have loaded leases. So one refusal also voids all
// that is built on it, and the room must then load those players again.

namespace sametick::saves {

// ---- From the room

/// Asks for the lease and the data of a player who joins. The answer is Granted or Denied.
struct Acquire {
  /// It tells the answer from that to an earlier request for the same player.
  std::uint64_t request = 0;
  std::string player;
  std::string name;
};

/// Gives up a lease, or the wait for one, with no tick that has the player leave.
struct Release {
  std::string player;
};

/// A saved state as it stands in a match that is taken up.
struct SeatedState {
  Field field;
  bool is_default = false;
  /// The game's migration function may have made it out of a state that is no longer declared.
  bool may_be_migrated = false;
};

struct SeatedPlayer {
  std::string player;
  std::string name;
  std::vector<SeatedState> states;
};

/// The first message of every match. It asks for the leases of those who already have seats, and
/// takes none from another room. The answer is Reloaded, and no tick may run until then.
struct Resume {
  std::vector<SeatedPlayer> players;
  bool has_migration = false;
  /// The match has just taken on the first version of its game that saves anything.
  bool starts_saving = false;
};

/// Asks for the data of all whose leases are not loaded after this tick. The answer is Reloaded.
struct Reload {
  Tick tick;
};

/// The last message of a match, which stands at this tick.
struct End {
  Tick tick;
};

using Request = std::variant<TickSaves, Acquire, Release, Resume, Reload, End>;

// ---- From the store

struct Granted {
  std::uint64_t request = 0;
  std::string player;
  std::vector<Field> saved;
};

struct Denied {
  std::uint64_t request = 0;
  std::string player;
  std::string reason;
};

/// The player must leave, since the lease is wanted elsewhere or is already gone.
struct Evict {
  std::string player;
  std::string reason;
  bool is_gone = false;
};

/// A tick was refused, so some leases are no longer loaded.
struct Voided {};

/// It holds only while the match stands at that tick.
struct Reloaded {
  Tick tick;
  std::vector<std::pair<std::string, std::vector<Field>>> players;
};

/// A page of a leaderboard that has changed. With no player it is the top.
struct Page {
  Name board;
  std::string player;
  std::vector<Rank> ranks;
};

using Reply = std::variant<Granted, Denied, Evict, Voided, Reloaded, Page>;

}  // namespace sametick::saves
