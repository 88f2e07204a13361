#include <cassert>

#include "base/text/message.hpp"
#include "sim/core/simulation.hpp"

namespace sametick {

Simulation::Simulation(std::shared_ptr<const Catalog> shared_catalog, std::uint64_t world_seed)
    : catalog(std::move(shared_catalog)), seed(world_seed), store(*catalog) {
  if (const std::optional<LagCompensation>& settings = catalog->rules.lag_compensation)
    history = std::make_unique<MotionHistory>(settings->max_lag.floor() + 1);
}

void Simulation::step(World& host, std::span<const Command> commands) {
  assert(phase == Phase::between_ticks && queued.entries.empty());
  world = &host;
  last_checksum = refresh_checksum();
  if (std::exchange(unsettled, false)) commit(false);
  tick = tick + 1;

  phase = Phase::before_think;
  begin(TickPhase::commands);
  apply(commands);
  begin(TickPhase::timers);
  fire_timers();
  begin(TickPhase::think);
  think();
  begin(TickPhase::act);
  act();
  begin(TickPhase::move);
  move();
  touch();
  commit(true);
  begin(TickPhase::report);
  write_report();
  phase = Phase::between_ticks;
}

void Simulation::think() {
  admit_joiners();
  take_wakers();
  phase = Phase::from_think;
  run_wake_hooks();

  // Thinkers run in id order, whatever order they woke in.
  thinkers.at(tick).drain([this](Slot slot) { think_if_due(slot); });
  turn = Limits::most_entities;
}

void Simulation::think_if_due(Slot slot) {
  const Head& head = store.heads[slot];
  if (!head.thinks || head.asleep || head.life != Life::live) return;
  Cold& cold = store.cold[slot];
  const Period period{std::max(cold.think_every, 1), cold.think_millionths};
  const std::int64_t wait = tick < cold.think_from ? cold.think_from - tick
                                                   : period.ticks_to_next(tick - cold.think_from);
  thinkers.add(slot, tick + (wait != 0 ? wait : period.ticks));
  if (wait != 0 || !head.active) return;
  if (cold.think_every == 0) {
    cold.think_from = never;
    store.update_shortcuts(slot);
  }
  turn = slot;
  call(cold.thinker, {.self = store.id(slot)});
}

void Simulation::schedule_thinker(Slot slot) {
  if (store.heads[slot].thinks)
    thinkers.add(slot, std::max(store.cold[slot].think_from, next_think()));
}

void Simulation::write_report() {
  std::erase_if(with_input_edges, [&](Slot slot) {
    Extra& extra = store.edit_input(slot);
    extra.pressed = std::exchange(extra.pressed_late, 0);
    extra.released = std::exchange(extra.released_late, 0);
    return (extra.pressed | extra.released) == 0;
  });
  turn = 0;

  store.recycle(report.moved);
  motion_unhashed = true;
  next_report.tick = tick;
  next_report.checksum = last_checksum = refresh_checksum();
  for (std::vector<EntityId>* ids : {&next_report.spawned, &next_report.removed}) {
    if (!std::is_sorted(ids->begin(), ids->end())) std::sort(ids->begin(), ids->end());
  }

  std::swap(report, next_report);
  // This is made in one go, so the last report's list serves again.
  report.changed.swap(next_report.changed);
  clear_list(report.changed);
  store.take_changes(report);
  report_saves();
  clear_list(next_report.spawned);
  clear_list(next_report.removed);
  next_report.changed_tiles.clear();
  next_report.new_map = false;
  next_report.events.clear();
  next_report.recipient_ranges.clear();
  next_report.recipients.clear();
  settled_audiences.clear();
  next_report.faults.clear();
}

std::uint64_t Simulation::refresh_checksum() {
  std::uint64_t sum =
      store.refresh(std::exchange(motion_unhashed, false) ? awake : std::span<const Slot>()) +
      map_hash;
  sum +=
      combine(combine(combine(Label("world").hash, seed), static_cast<std::uint64_t>(tick.count)),
              unsettled ? 1 : 0);
  if (main_area) sum += combine(Label("main_area").hash, bits_of(main_area->middle()));
  for (const RandomStream& stream : streams) sum += combine(mix(stream.name.hash()), stream.draws);
  return sum;
}

void Simulation::refuse_id(EntityId id) {
  if (!id) fail("expected an entity, got none");
  fail("entity ", id.value, " no longer exists");
}

Slot Simulation::slot_on_map(EntityId id) const {
  const Slot slot = slot_of(id);
  if (store.heads[slot].kind <= seat_kind)
    fail(slot == 0 ? "the match" : "a player",
         " is not on the map, and has no place, body or look");
  return slot;
}

void Simulation::require_on_map(Vec point) const {
  if (!map.contains(Cell::at(point)))
    fail("the point ", to_string(point), " is outside the map of ", map.width(), " x ",
         map.height());
}

void Simulation::require_boundary(std::string_view verb) const {
  if (phase == Phase::broken)
    fail("a world cannot ", verb, " after a tick that was left half done: load it again");
  if (phase != Phase::between_ticks) fail("a world cannot ", verb, " during a tick");
}

void Simulation::call(FunctionIndex function, const Call& call, WorldObserver::Ticket ticket) {
  caller = call.self;
  if (observer != nullptr)
    observer->begin_call(catalog->function_labels[function].text, call.self, ticket);
  try {
    (*catalog->functions[function])(*world, call);
  } catch (const Error& error) {
    fault(call.self, error.what());
  }
  if (observer != nullptr) observer->end_call();
  caller = {};
}

void Simulation::call_hook(Slot slot, FunctionIndex KindEntry::* hook) {
  if (const FunctionIndex function = store.entry(slot).*hook)
    call(function, {.self = store.id(slot)});
}

void Simulation::fault(EntityId id, std::string message) {
  if (next_report.faults.size() >= Limits::faults_per_tick) return;
  next_report.faults.push_back(
      {id, store.exists(id) ? store.entry(id.slot()).kind->name : Name(), std::move(message)});
}

}  // namespace sametick
