#pragma once

#include "server/players/player_tables.hpp"

namespace sametick::players {

/// How the store and a seat of a match that is taken up are brought into line.
struct Reconciled {
  /// What the seat has and the store must take, as after a game has begun to save another state.
  std::vector<Field> to_store;
  /// Whether the seat must then be loaded from the store.
  bool needs_load = false;
};

/// `is_current` says that the stored data is what this very seat last saved. Where the two differ,
/// new scripts have then changed the seat. Otherwise the player has played elsewhere since, or
/// ticks were lost, and only the store counts.
Reconciled reconcile(const saves::SeatedPlayer& seat, const StoredStates& stored, bool is_current,
                     bool has_migration);

}  // namespace sametick::players
