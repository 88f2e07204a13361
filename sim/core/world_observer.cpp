#include "sim/core/world_observer.hpp"

#include <algorithm>

#include "sim/core/entity_saving.hpp"

namespace sametick {
namespace {

struct FieldPicker {
  template <typename T>
  void field(Label label, const T& value, const T& usual_value) {
    if (is_within(label.text, only) && (with_usual || value != usual_value))
      fields.push_back({std::string(label.text), field_value(value)});
  }
  template <typename Index>
  void choice(Label label, Index value, std::span<const Label> labels) {
    if (is_within(label.text, only) && (with_usual || value != Index{}))
      named(label, std::string(labels[static_cast<std::size_t>(value)].text));
  }
  void named(Label label, const Value& value) {
    if (is_within(label.text, only)) fields.push_back({std::string(label.text), value});
  }

  std::string_view only;
  bool with_usual;
  std::vector<SavedField>& fields;
};

}  // namespace

std::string_view to_string(TickPhase phase) {
  constexpr std::array<std::string_view, 9> names{"commands", "timers", "think",  "act",   "move",
                                                  "collide",  "touch",  "commit", "report"};
  return names.at(static_cast<std::size_t>(phase));
}

void Simulation::observe(WorldObserver* given) {
  observer = given;
  store.lists_writes = given != nullptr && given->follows_changes();
}

void Simulation::tell_of_moves() {
  auto hit = wall_hits.begin();
  for (const Slot slot : awake) {
    const bool has_hit = hit != wall_hits.end() && hit->first == slot;
    observer->moved(store.id(slot), has_hit ? std::optional((hit++)->second.cell) : std::nullopt,
                    {});
  }
}

void Simulation::tell_of_collisions() {
  std::vector<std::pair<Slot, Slot>> sides;
  for (const Contact& contact : solver.contacts()) {
    if (contact.solid) sides.insert(sides.end(), {{contact.a, contact.b}, {contact.b, contact.a}});
  }
  std::sort(sides.begin(), sides.end());
  std::vector<EntityId> others;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    others.push_back(store.id(sides[i].second));
    if (i + 1 < sides.size() && sides[i + 1].first == sides[i].first) continue;
    observer->moved(store.id(sides[i].first), std::nullopt, others);
    others.clear();
  }
}

void WorldProbe::observe(World& world, WorldObserver* observer) {
  world.simulation_->observe(observer);
}

void WorldProbe::take_written(const World& world, std::vector<EntityId>& written) {
  EntityStore& store = world.simulation_->store;
  for (const Slot slot : store.written) {
    if (store.heads[slot].life != Life::free) written.push_back(store.id(slot));
  }
  store.written.clear();
}

void WorldProbe::read_fields(const World& world, EntityId id, std::string_view only, Usual usual,
                             std::vector<SavedField>& fields) {
  const Simulation& simulation = *world.simulation_;
  const EntityStore& store = simulation.store;
  const Slot slot = simulation.slot_of(id);
  FieldPicker picker{only, usual == Usual::included, fields};
  visit_motion(store.hot[slot], picker);
  visit_fields(store.heads[slot], store.body(slot), store.cold[slot], *simulation.catalog, picker);
  visit_extra(store.extra(slot), picker);
  if (const Look* look = world.look(id)) visit_look(*look, picker);
  if (only.empty() || is_within(only, "timer") || is_within(only, "action"))
    write_schedule(store.extra(slot), picker);
  const KindEntry& entry = store.entry(slot);
  for (const std::size_t index : entry.states_by_name) {
    const std::string_view name = entry.kind->states[index].name.view();
    if (is_within(name, only)) fields.push_back({std::string(name), store.states(slot)[index]});
  }
}

std::vector<std::string> WorldProbe::engine_fields() {
  World world({.kinds = {{.name = "thing", .body = Body{}, .look = Look{}}}});
  std::vector<SavedField> fields;
  read_fields(world, world.spawn("thing"), {}, Usual::included, fields);
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (SavedField& field : fields) names.push_back(std::move(field.name));
  return names;
}

}  // namespace sametick
