#include "server/players/resumed_player.hpp"

#include <algorithm>

namespace sametick::players {

Reconciled reconcile(const saves::SeatedPlayer& seat, const StoredStates& stored, bool is_current,
                     bool has_migration) {
  const auto is_declared = [&](const auto& entry) {
    return std::ranges::any_of(seat.states, [&](const saves::SeatedState& state) {
      return state.field.name.view() == entry.first;
    });
  };
  // Only a load tells the store which states a migration removes. It must then be given the data as
  // it was, or it would convert some of it twice.
  const bool will_migrate = has_migration && !std::ranges::all_of(stored, is_declared);

  Reconciled result{.needs_load = will_migrate};
  std::vector<Field> new_defaults;
  for (const auto& [field, is_default, may_be_migrated] : seat.states) {
    const auto found = stored.find(field.name.str());
    const bool is_stored = found != stored.end();
    if (is_stored && found->second == stored_text(field.value)) continue;
    if (!is_stored && is_default) {
      new_defaults.push_back(field);
    } else if (is_current && !is_default && (!will_migrate || (!is_stored && !may_be_migrated))) {
      result.to_store.push_back(field);
    } else {
      // A default may only mean that the game has declared again what an older version saved.
      result.needs_load = true;
    }
  }
  // Data that lacks a state is migrated as it is loaded, which must not happen to what the match
  // has brought up to date.
  if (result.to_store.empty() || will_migrate) {
    result.needs_load |= !new_defaults.empty();
  } else {
    result.to_store.insert(result.to_store.end(), new_defaults.begin(), new_defaults.end());
  }
  return result;
}

}  // namespace sametick::players
