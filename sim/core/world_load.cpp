// World: loading.

#include <algorithm>
#include <map>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/entity_saving.hpp"
#include "sim/core/store/memory_count.hpp"
#include "sim/core/world_image.hpp"

namespace sametick {
namespace {

/// No count of ticks in a save may be so large that adding a delay to it could overflow.
constexpr std::int64_t latest_tick = std::int64_t{1} << 60;

class FieldReader {
 public:
  explicit FieldReader(const std::vector<SavedField>& fields) {
    for (const SavedField& field : fields) {
      if (!left_.emplace(field.name, &field.value).second)
        fail("the field ", quote(field.name), " is there twice");
    }
  }

  /// Null if there is no such field.
  const Value* take(std::string_view name) {
    const auto node = left_.extract(name);
    return node ? node.mapped() : nullptr;
  }
  /// The first that is left of those whose names begin so, with the rest of its name.
  std::pair<std::string_view, const Value*> take_prefixed(std::string_view prefix) {
    const auto found = left_.lower_bound(prefix);
    if (found == left_.end() || !found->first.starts_with(prefix)) return {};
    const std::string_view name = found->first;
    return {name.substr(prefix.size()), take(name)};
  }
  bool has(std::string_view name) const { return left_.contains(name); }
  bool done() const { return left_.empty(); }
  void finish() const {
    if (!done()) fail("these rules have no field ", quote(left_.begin()->first));
  }

  template <typename T>
  void field(Label label, T& value, const T& usual) try {
    value = usual;
    if (const Value* saved = take(label.text)) read(*saved, value);
  } catch (const Error& error) {
    fail(label.text, ": ", error.what());
  }
  template <typename Index>
  void choice(Label label, Index& value, std::span<const Label> labels) {
    std::string text;
    field(label, text, std::string(labels.front().text));
    const auto found = std::find_if(labels.begin(), labels.end(),
                                    [&](const Label& known) { return known.text == text; });
    if (found == labels.end()) fail(label.text, ": these rules do not know ", quote(text));
    value = static_cast<Index>(found - labels.begin());
  }

 private:
  static void read(const Value& saved, bool& value) { value = saved.flag(); }
  static void read(const Value& saved, Fixed& value) { value = saved.fixed(); }
  static void read(const Value& saved, Vec& value) { value = saved.vector(); }
  static void read(const Value& saved, EntityId& value) { value = saved.entity(); }
  static void read(const Value& saved, Name& value) { value = saved.name(); }
  static void read(const Value& saved, std::string& value) { value = saved.text(); }
  template <typename Number>
  static void read(const Value& saved, Number& value) {
    value = static_cast<Number>(saved.integer());
    if (static_cast<std::int64_t>(value) != saved.integer())
      fail(saved.integer(), " is out of range");
  }

  std::map<std::string_view, const Value*> left_;
};

std::int64_t checked_ticks(std::int64_t count) {
  if (count < 0 || count > latest_tick) fail("the tick ", count, " is out of range");
  return count;
}

Timer load_timer(std::string_view name, const List& parts) {
  if (parts.size() != 2 && parts.size() != 4) fail("the timer ", quote(name), " is malformed");
  Timer timer{name, {checked_ticks(parts[0].integer())}, {checked_ticks(parts[1].integer())}};
  if (parts.size() == 2) return timer;
  const auto millionths = [&](const Value& part, std::int32_t least) {
    if (part.integer() < least || part.integer() >= Period::million)
      fail("the timer ", quote(name), " is malformed");
    return static_cast<std::int32_t>(part.integer());
  };
  timer.period.millionths = millionths(parts[2], 1);
  timer.carry = millionths(parts[3], 0);
  check_period(timer.period);
  return timer;
}

void load_extra(Extra& extra, const Kind& kind, FieldReader& reader) {
  visit_extra(extra, reader);
  validate(extra.steering.controller);
  check_waking_radius(extra.waking_radius);
  check_player(extra.player);
  if (reader.has("look.glyph")) {
    visit_look(extra.look.emplace(), reader);
    check_look(*extra.look, kind);
  }
  for (auto timer = reader.take_prefixed(timer_prefix); timer.second != nullptr;
       timer = reader.take_prefixed(timer_prefix)) {
    if (extra.timers.size() >= Limits::timers_per_entity)
      fail("the timer ", quote(timer.first), " is one too many");
    extra.timers.push_back(load_timer(timer.first, timer.second->list()));
  }
  while (const Value* action = reader.take(join_text(action_prefix, extra.delayed.size() + 1))) {
    const List& parts = action->list();
    if (parts.size() < 2 || extra.delayed.size() >= Limits::delayed_actions_per_entity)
      fail("an action is malformed or one too many");
    extra.delayed.push_back({parts[0].name(),
                             {checked_ticks(parts[1].integer())},
                             List(parts.begin() + 2, parts.end())});
    check_arguments(extra.delayed.back().arguments);
  }
}

/// Throws Error unless the entity is as the engine itself could have left it, in all that the tick
/// relies on.
void check_entity(const Simulation& simulation, Slot slot) {
  const EntityStore& store = simulation.store;
  const Head& head = store.heads[slot];
  const Hot& hot = store.hot[slot];
  const Cold& cold = store.cold[slot];
  const Extra& extra = store.extra(slot);
  if (head.life == Life::free) fail("it has no status.life");
  if ((slot == 0) != (head.kind == match_kind) || (slot == 0 && !head.alive()))
    fail("the first entity, and no other, must be the living match");
  if (head.kind == seat_kind && head.life != Life::live) fail("a seat must be live");
  if (head.kind <= seat_kind &&
      (head.has_body || extra.look || extra.waking_radius != 0 || hot.motion != Motion{} ||
       extra.steering.force != Vec{} || extra.steering.controller != Controller{}))
    fail("it cannot be on the map");
  if (head.has_body) validate(store.body(slot));
  simulation.require_on_map(hot.motion.position);
  if (!within(hot.motion.velocity, max_speed) || !within(hot.shove, 2 * TileMap::max_side))
    fail("its motion is out of range");
  if (head.life == Life::spawning && (head.asleep || head.waking || head.kept_awake))
    fail("it cannot sleep or wake before it has spawned");
  if (head.life == Life::live && head.asleep &&
      (head.waking || head.wants_sleep || head.kept_awake || hot.motion.velocity != Vec{} ||
       hot.shove != Vec{})) {
    fail("it is asleep and not at rest");
  }
  if (extra.player.lag < 0 || extra.player.lag > TickRate::max) fail("its lag is out of range");
  if (cold.facing < 0 || cold.facing >= 1) fail("its facing is out of range");
  check_period({cold.think_every, cold.think_millionths});
  if (cold.think_from != never) checked_ticks(cold.think_from.count);
}

void index_entity(Simulation& simulation, Slot slot) {
  const Head& head = simulation.store.heads[slot];
  const Extra& extra = simulation.store.extra(slot);
  if (head.life == Life::live && !head.asleep) simulation.awake.push_back(slot);
  if (head.life == Life::spawning) simulation.spawning.push_back(slot);
  if (!head.alive()) {
    simulation.dying.push_back(slot);
    simulation.store.count_death(slot);
  }
  if (head.waking) simulation.waking.push_back(slot);
  if (head.kept_awake) simulation.kept_awake_outside_tick.push_back(slot);
  if (simulation.store.hot[slot].shove != Vec{}) simulation.shoved.push_back(slot);
  if ((extra.pressed | extra.released) != 0) simulation.with_input_edges.push_back(slot);
  if (!extra.timers.empty() || !extra.delayed.empty()) simulation.reset_alarm(slot);
  simulation.store.update_shortcuts(slot);
  simulation.schedule_thinker(slot);
  simulation.locate(slot);
  if (head.kind != seat_kind) return;
  const auto number = static_cast<std::size_t>(extra.player.number);
  if (number >= simulation.catalog->rules.limits.players)
    fail("its player number is over the limit");
  simulation.seat_by_number.resize(std::max(simulation.seat_by_number.size(), number + 1));
  if (std::exchange(simulation.seat_by_number[number], simulation.store.id(slot)))
    fail("its player number is taken");
}

void load_entity(Simulation& simulation, const SavedEntity& saved) try {
  EntityStore& store = simulation.store;
  const Slot slot = saved.id.slot();
  store.append(static_cast<std::uint32_t>(saved.id.generation()),
               simulation.catalog->kind(saved.kind));
  FieldReader reader(saved.fields);
  visit_motion(store.hot[slot], reader);
  Body body = no_body;
  visit_fields(store.heads[slot], body, store.cold[slot], *simulation.catalog, reader);
  store.set_body(slot, body);
  const Kind& kind = *store.entry(slot).kind;
  for (std::size_t i = 0; i < kind.states.size(); ++i) {
    if (const Value* value = reader.take(kind.states[i].name.view()))
      store.set_state(slot, i, conform(*value, kind.states[i]));
  }
  if (!reader.done()) load_extra(store.edit_extra(slot), kind, reader);
  for (const DelayedAction& action : store.extra(slot).delayed)
    store.claim_memory(memory_count::of_delayed_action(action.arguments));
  reader.finish();
  check_entity(simulation, slot);
  index_entity(simulation, slot);
} catch (const Error& error) {
  fail(printable(saved.kind.view()), " ", saved.id.value, ": ", error.what());
}

/// Takes an entity or, if it has no kind, the id that a free slot will give.
void load_slot(Simulation& simulation, const SavedEntity& saved) {
  EntityStore& store = simulation.store;
  if (!saved.id || saved.id.slot() != store.heads.size() || saved.id.generation() >> 32 != 0)
    fail("its ids are out of order at slot ", store.heads.size());
  if (saved.kind.empty()) {
    store.append(static_cast<std::uint32_t>(saved.id.generation()), std::nullopt);
  } else {
    load_entity(simulation, saved);
  }
}

void check_partners(const EntityStore& store) {
  for (Slot slot = 0; slot < store.heads.size(); ++slot) {
    const EntityId partner = store.extra(slot).partner;
    if (!partner) continue;
    const EntityId id = store.id(slot);
    if (!store.exists(partner)) fail("entity ", id.value, " has a partner that does not exist");
    const auto [first, second] =
        std::minmax(store.heads[slot].kind, store.heads[partner.slot()].kind);
    if (first != seat_kind || second == seat_kind || store.extra(partner.slot()).partner != id ||
        (store.heads[slot].kind != seat_kind && store.heads[slot].asleep)) {
      fail("entities ", id.value, " and ", partner.value,
           " are not a seat and the entity that it controls");
    }
  }
}

TileMap load_map(const Catalog& catalog, const SavedWorld& saved) {
  std::vector<TileIndex> indexes;
  indexes.reserve(saved.tile_names.size());
  for (const Name& name : saved.tile_names) indexes.push_back(catalog.tile(name));
  std::vector<TileIndex> cells = saved.cells;
  if (cells.empty()) fail("its map has no cells");
  for (TileIndex& cell : cells) {
    if (cell >= indexes.size()) fail("a cell has a tile with no name");
    cell = indexes[cell];
  }
  return {saved.width, saved.height, catalog.tile_blocks, std::move(cells)};
}

/// Loads all of `saved` but its entities, which `load_slots` gives in the order of their slots.
template <typename LoadSlots>
void load_world(std::unique_ptr<Simulation>& simulation, const SavedWorld& saved,
                LoadSlots load_slots) {
  if (simulation->phase != Phase::broken) simulation->require_boundary("load");
  try {
    auto next = std::make_unique<Simulation>(simulation->catalog, 0);
    next->tick = {checked_ticks(saved.tick.count)};
    FieldReader reader(saved.fields);
    reader.field("seed", next->seed, std::uint64_t{0});
    reader.field("unsettled", next->unsettled, false);
    for (auto stream = reader.take_prefixed(stream_prefix); stream.second != nullptr;
         stream = reader.take_prefixed(stream_prefix)) {
      next->streams.push_back({stream.first, static_cast<std::uint64_t>(stream.second->integer())});
    }
    if (next->streams.size() > Limits::random_streams) fail("it has too many random streams");
    next->install_map(load_map(*next->catalog, saved));
    if (const Value* main_area = reader.take("main_area")) {
      next->require_on_map(main_area->vector());
      next->main_area = Cell::at(main_area->vector());
    }
    const Value* history = reader.take(motion_history_field);
    reader.finish();
    load_slots(*next);
    if (next->history)
      next->history->load(next->store, next->tick, history != nullptr ? *history : Value{});
    if (next->store.heads.empty() || next->store.heads[0].life == Life::free)
      fail("it has no match");
    check_partners(next->store);
    next->list_seats();
    next->work = simulation->work;
    next->list_observer = std::move(simulation->list_observer);
    next->observe(simulation->observer);
    simulation = std::move(next);
  } catch (const Error& error) {
    fail("the saved world cannot be loaded: ", error.what());
  }
}

}  // namespace

void World::load(const SavedWorld& saved) {
  load_world(simulation_, saved, [&](Simulation& next) {
    for_each_slot(saved, [&](const SavedEntity& entity) { load_slot(next, entity); });
  });
}

void World::load(const WorldImage& image) {
  load_world(simulation_, image.without_entities(), [&](Simulation& next) {
    image.for_each_slot([&](const SavedEntity& entity) { load_slot(next, entity); });
  });
}

}  // namespace sametick
