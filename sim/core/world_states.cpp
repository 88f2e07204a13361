// World: the states of entities.

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/simulation.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

/// Puts the state and its kind before any error in the work.
template <typename Work>
Value for_state(const Kind& kind, std::size_t index, const Work& work) try {
  return work();
} catch (const Error& error) {
  fail("state ", quote(kind.states[index].name.view()),
       kind.name == "seat" ? " of a player" : " of kind " + quote(kind.name.view()), ": ",
       error.what());
}

/// Tells, for the commonest values, that conform() would give them back as they are.
bool fits_already(const Value& value, const StateSpec& spec) {
  if (value.type() != spec.type) return false;
  switch (spec.type) {
    case Type::integer: return value.integer() >= spec.min && value.integer() <= spec.max;
    case Type::fixed: return value.steps() >> 16 >= spec.min && value.steps() >> 16 < spec.max;
    default: return spec.type <= Type::vector;
  }
}

void store_state(Simulation& simulation, Slot slot, std::size_t index, Value&& value) {
  const StateSpec& spec = simulation.store.entry(slot).kind->states[index];
  if (spec.saved && value != simulation.store.states(slot)[index])
    simulation.note_save(slot, spec.name, value, false);
  simulation.store.set_state(slot, index, std::move(value));
}

void write_state(Simulation& simulation, Slot slot, std::size_t index, Value&& value) {
  EntityStore& store = simulation.store;
  const Kind& kind = *store.entry(slot).kind;
  const StateSpec& spec = kind.states[index];
  if (!fits_already(value, spec))
    value = for_state(kind, index, [&] { return conform(std::move(value), spec); });
  if (spec.type == Type::flag && store.heads[slot].kind == seat_kind)
    simulation.settled_audiences.clear();
  const bool is_observed = spec.type >= Type::list && simulation.list_observer;
  if (!is_observed && !spec.saved) return store.set_state(slot, index, std::move(value));
  const Value replaced = is_observed ? store.states(slot)[index] : Value{};
  store_state(simulation, slot, index, std::move(value));
  if (replaced.is_set()) simulation.list_observer(store.id(slot), spec.name, replaced);
}

void change_state(Simulation& simulation, EntityId id, const Name& state,
                  std::span<const Value> path,
                  const std::function<Value(const Value&, const StateSpec&)>& change) {
  const Slot slot = simulation.slot_of(id);
  const KindEntry& entry = simulation.store.entry(slot);
  const std::size_t index = entry.state(state);
  store_state(simulation, slot, index, for_state(*entry.kind, index, [&] {
                return with_change_at(simulation.store.states(slot)[index],
                                      entry.kind->states[index], path, change);
              }));
}

inline std::size_t state_index(const Simulation& simulation, Slot slot, StateHandle state) {
  const KindEntry& entry = simulation.store.entry(slot);
  const std::optional<std::size_t> index = entry.find_state(state);
  return index ? *index : entry.state(simulation.catalog->state_name(state));
}

}  // namespace

StateHandle World::state_handle(const Name& state) const {
  return simulation_->catalog->state_handle(state);
}

const StateSpec* World::state_spec(EntityId id, const Name& state) const {
  const KindEntry& entry = simulation_->store.entry(simulation_->slot_of(id));
  const std::optional<std::size_t> index = entry.find_state(state);
  return index ? &entry.kind->states[*index] : nullptr;
}

const Value* World::find(EntityId id, StateHandle state) const {
  const Slot slot = simulation_->slot_of(id);
  const std::optional<std::size_t> index = simulation_->store.entry(slot).find_state(state);
  return index ? &simulation_->store.cold[slot].states[*index] : nullptr;
}

const Value& World::get(EntityId id, const Name& state) const {
  const Slot slot = simulation_->slot_of(id);
  return simulation_->store.cold[slot].states[simulation_->store.entry(slot).state(state)];
}

const Value& World::get(EntityId id, StateHandle state) const {
  const Slot slot = simulation_->slot_of(id);
  return simulation_->store.cold[slot].states[state_index(*simulation_, slot, state)];
}

void World::set(EntityId id, const Name& state, Value value) {
  const Slot slot = simulation_->slot_of(id);
  write_state(*simulation_, slot, simulation_->store.entry(slot).state(state), std::move(value));
}

void World::set(EntityId id, StateHandle state, Value value) {
  const Slot slot = simulation_->slot_of(id);
  write_state(*simulation_, slot, state_index(*simulation_, slot, state), std::move(value));
}

void World::splice(EntityId id, const Name& state, std::size_t first, std::size_t removed,
                   std::span<const Value> inserted) {
  splice_at(id, state, {}, first, removed, inserted);
}

void World::splice_at(EntityId id, const Name& state, std::span<const Value> path,
                      std::size_t first, std::size_t removed, std::span<const Value> inserted) {
  change_state(*simulation_, id, state, path, [&](const Value& list, const StateSpec& spec) {
    return with_splice(list, spec, first, removed, inserted);
  });
}

void World::set_at(EntityId id, const Name& state, std::span<const Value> path, Value value) {
  if (path.empty()) return set(id, state, std::move(value));
  change_state(*simulation_, id, state, path.first(path.size() - 1),
               [&](const Value& container, const StateSpec& spec) {
                 return with_part(container, spec, path.back(), std::move(value));
               });
}

void World::observe_lists(ListObserver observer) {
  simulation_->list_observer = std::move(observer);
}

std::span<const Value> World::states(EntityId id) const {
  return simulation_->store.states(simulation_->slot_of(id));
}

}  // namespace sametick
