#pragma once

#include "base/text/message.hpp"
#include "sim/core/simulation.hpp"
#include "sim/core/store/entity_fields.hpp"

// What a save has of a world and its entities, whichever form the save takes.

namespace sametick {

inline constexpr std::string_view timer_prefix = "timer.";
inline constexpr std::string_view action_prefix = "action.";
inline constexpr std::string_view stream_prefix = "random.";

/// Gives the timers and the delayed actions to `named`.
template <typename Writer>
void write_schedule(const Extra& extra, Writer& writer) {
  for (const Timer& timer : extra.timers) {
    List parts{timer.due.count, timer.period.ticks};
    if (timer.period.millionths != 0)
      parts.insert(parts.end(), {timer.period.millionths, timer.carry});
    writer.named(Label(std::string(timer_prefix).append(timer.name.view())), std::move(parts));
  }
  for (std::size_t i = 0; i < extra.delayed.size(); ++i) {
    const DelayedAction& action = extra.delayed[i];
    List parts{action.name, action.due.count};
    parts.insert(parts.end(), action.arguments.begin(), action.arguments.end());
    writer.named(Label(join_text(action_prefix, i + 1)), std::move(parts));
  }
}

/// The writer is a visitor as in entity_fields.hpp, with `named(Label, const Value&)` as well.
template <typename Writer>
void write_entity_fields(const Simulation& simulation, Slot slot, Writer& writer) {
  const EntityStore& store = simulation.store;
  const KindEntry& entry = store.entry(slot);
  visit_motion(store.hot[slot], writer);
  visit_fields(store.heads[slot], store.body(slot), store.cold[slot], *simulation.catalog, writer);
  if (const Extra* extra = store.cold[slot].extra.get()) {
    visit_extra(*extra, writer);
    if (extra->look) visit_look(*extra->look, writer);
    write_schedule(*extra, writer);
  }
  for (const std::size_t index : entry.states_by_name)
    writer.named(Label(entry.kind->states[index].name.view()), store.cold[slot].states[index]);
}

/// As SavedWorld::fields has them.
std::vector<SavedField> world_fields(const Simulation& simulation);

}  // namespace sametick
