// The states of players that a host keeps between visits, and the leaderboards over them.

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/simulation.hpp"

namespace sametick {
namespace {

const Field* field_named(const std::vector<Field>& fields, const Name& name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found != fields.end() ? &*found : nullptr;
}

bool is_saved(const Kind& seat, const Name& state) {
  return std::ranges::any_of(
      seat.states, [&](const StateSpec& spec) { return spec.saved && spec.name == state; });
}

/// The saved states of a seat in the order of their declaration. Throws Error if one does not fit.
std::vector<Field> fitted(const Kind& seat, const std::vector<Field>& data) {
  std::vector<Field> states;
  for (const StateSpec& spec : seat.states) {
    if (!spec.saved) continue;
    const Field* given = field_named(data, spec.name);
    try {
      states.push_back({spec.name, given != nullptr ? conform(given->value, spec) : spec.initial});
    } catch (const Error& error) {
      fail("state ", quote(spec.name.view()), ": ", error.what());
    }
  }
  return states;
}

bool fits_and_is_complete(const Kind& seat, const std::vector<Field>& data) try {
  return std::ranges::all_of(fitted(seat, data), [&](const Field& state) {
    return field_named(data, state.name) != nullptr;
  });
} catch (const Error&) {
  return false;
}

/// Each visit stores every saved state, so data that lacks one, or does not fit, is from another
/// version of the game. Data that only has more than the game declares stays so at each visit: the
/// migration counts there only if it takes some of that away, and so never counts twice.
std::vector<Field> migrated(const Rules& rules, const std::vector<Field>& data) {
  if (!rules.migrate_saved || data.empty()) return data;
  const auto is_undeclared = [&](const Field& field) {
    return field.value.is_set() && !is_saved(rules.seat, field.name);
  };
  const bool is_current = fits_and_is_complete(rules.seat, data);
  if (is_current && std::ranges::none_of(data, is_undeclared)) return data;
  std::vector<Field> result = data;
  try {
    rules.migrate_saved(result);
  } catch (const Error&) {
    // Such data is offered at each visit, in case the function has more to take away.
    if (is_current) return data;
    throw;
  }
  const bool took_some = std::ranges::any_of(data, [&](const Field& field) {
    return is_undeclared(field) && field_named(result, field.name) == nullptr;
  });
  return !is_current || took_some ? result : data;
}

Value record_of(const Rank& rank) {
  return Value::map({{"place", rank.place},
                     {"name", printable(rank.name)},
                     {"value", rank.value},
                     {"you", rank.is_you}});
}

}  // namespace

bool Rules::saves_players() const { return std::ranges::any_of(seat.states, &StateSpec::saved); }

SavedStates Simulation::fit_saved(PlayerNumber player, const std::vector<Field>& data) const try {
  const Kind& seat = catalog->rules.seat;
  const std::vector<Field> current = migrated(catalog->rules, data);
  SavedStates result{fitted(seat, current)};
  for (const Field& field : data) {
    if (!is_saved(seat, field.name) && field_named(current, field.name) == nullptr)
      result.erased.push_back(field.name);
  }
  return result;
} catch (const Error& error) {
  fail("the saved data of player ", static_cast<int>(player),
       " does not fit the game: ", error.what());
}

void Simulation::install_saved(Slot seat, const SavedStates& states,
                               const std::vector<Field>& data) {
  for (const Field& state : states.values) {
    world->set(store.id(seat), state.name, state.value);
    const Field* stored = field_named(data, state.name);
    // The store tells neither a name from a text, nor 2 from 2.0.
    const bool is_stored = stored != nullptr && [&] {
      try {
        return conform(stored->value, *world->state_spec(store.id(seat), state.name)) ==
               state.value;
      } catch (const Error&) {
        return false;
      }
    }();
    if (is_stored) {
      pending_saves.erase({store.id(seat).value, state.name});
    } else {
      note_save(seat, state.name, state.value, false);
    }
  }
  for (const Name& state : states.erased) note_save(seat, state, {}, true);
}

void Simulation::note_save(Slot seat, const Name& state, const Value& value, bool erased) {
  const Player& player = store.extra(seat).player;
  if (player.bot || player.identity.empty()) return;
  pending_saves.insert_or_assign({store.id(seat).value, state},
                                 SavedChange{player.number, player.identity, state, value, erased});
}

void Simulation::report_saves() {
  report.saves.clear();
  for (auto& [key, change] : pending_saves) report.saves.push_back(std::move(change));
  pending_saves.clear();
}

void Simulation::apply(const LoadSaved& load) {
  const Slot seat = seat_for(load.player).slot();
  SavedStates states;
  try {
    states = fit_saved(load.player, load.saved);
  } catch (const Error&) {
    apply(Leave{load.player});
    // What the seat still holds is not that player's, so its last hook saves none of it.
    store.edit_extra(seat).player.identity.clear();
    std::erase_if(pending_saves,
                  [&](const auto& entry) { return entry.first.first == store.id(seat).value; });
    throw;
  }
  install_saved(seat, states, load.saved);
  wake(seat);
  if (const FunctionIndex hook = catalog->function(catalog->rules.on_reload))
    call(hook, {.self = store.id(seat)});
}

void Simulation::apply(const SetRanks& command) {
  const std::vector<Leaderboard>& boards = catalog->rules.leaderboards;
  if (std::ranges::count(boards, command.board, &Leaderboard::name) == 0)
    fail("there is no leaderboard ", quote(command.board.view()));
  List page;
  for (const Rank& rank : command.ranks) page.push_back(record_of(rank));
  world->set(command.player ? seat_for(*command.player) : world->match(), command.board,
             std::move(page));
}

}  // namespace sametick
