#include <algorithm>

#include "sim/core/simulation.hpp"

namespace sametick {

Slot Simulation::spawn(KindIndex kind_index, Vec position) {
  const Slot slot = store.add(kind_index);
  const Kind& kind = *catalog->kinds[kind_index];
  store.hot[slot].motion.position = position;
  store.heads[slot].fresh = true;
  store.heads[slot].has_body = kind.body.has_value();
  if (const FunctionIndex thinker = store.entry(slot).thinker) {
    Cold& cold = store.cold[slot];
    cold.thinker = thinker;
    cold.think_every = kind.thinker.every;
    cold.think_millionths = kind.thinker.millionths;
    cold.think_from = next_think();
  }
  if (kind.controller != Controller{}) store.edit_extra(slot).steering.controller = kind.controller;
  if (kind.waking_radius != 0) store.edit_extra(slot).waking_radius = kind.waking_radius;
  store.update_shortcuts(slot);
  locate(slot);
  note_arrival(slot);
  spawning.push_back(slot);
  if (phase == Phase::between_ticks) unsettled = true;
  return slot;
}

void Simulation::destroy(Slot slot, Life how) {
  if (store.heads[slot].alive()) store.count_death(slot);
  Life& life = store.heads[slot].life;
  // What never had its spawn hook gets no destroy hook.
  life = life == Life::spawning ? Life::cleared : how;
  store.mark(slot);
  dying.push_back(slot);
  if (phase == Phase::between_ticks) unsettled = true;
}

void Simulation::commit(bool with_sleep) {
  phase = Phase::commit;
  begin(TickPhase::commit);

  // Everything is decided before any hook runs, so what a hook asks for waits for the next commit.
  admit_joiners();
  clear_list(destroyed_now);
  destroyed_now.swap(dying);
  std::sort(destroyed_now.begin(), destroyed_now.end());
  if (!destroyed_now.empty())
    std::erase_if(awake, [&](Slot slot) { return store.heads[slot].life != Life::live; });
  clear_list(slept_now);
  woken_now.clear();
  if (with_sleep) {
    choose_sleepers();
    take_wakers();
  }
  begin_lives();

  for (const Slot slot : destroyed_now) {
    if (store.heads[slot].life == Life::dying) call_hook(slot, &KindEntry::on_destroy);
  }
  for (const Slot slot : spawned_now) {
    if (store.heads[slot].life == Life::live) call_hook(slot, &KindEntry::on_spawn);
  }
  for (const Slot slot : slept_now) {
    if (store.heads[slot].life == Life::live) call_hook(slot, &KindEntry::on_sleep);
  }
  run_wake_hooks();
  for (const Slot slot : destroyed_now) reclaim(slot);

  // No index may keep a slot that another entity could take.
  if (destroyed_now.empty()) return;
  for (std::vector<Slot>* slots : {&waking, &kept_awake_outside_tick, &shoved, &with_input_edges}) {
    std::erase_if(*slots, [&](Slot slot) { return store.heads[slot].life == Life::free; });
  }
}

void Simulation::begin_lives() {
  clear_list(spawned_now);
  spawned_now.swap(spawning);
  std::erase_if(spawned_now, [&](Slot slot) { return store.heads[slot].life != Life::spawning; });
  std::sort(spawned_now.begin(), spawned_now.end());
  for (const Slot slot : spawned_now) {
    store.heads[slot].life = Life::live;
    store.mark(slot);
    resume_thinker(slot);
    next_report.spawned.push_back(store.id(slot));
    if (std::exchange(store.heads[slot].wants_sleep, false) && can_sleep(slot)) {
      put_to_sleep(slot);
      slept_now.push_back(slot);
    } else {
      joining.push_back(slot);
    }
  }
  std::sort(slept_now.begin(), slept_now.end());
}

void Simulation::reclaim(Slot slot) {
  const std::span<const Value> states = store.states(slot);
  for (std::size_t index = 0; list_observer && index < states.size(); ++index) {
    if (states[index].type() >= Type::list)
      list_observer(store.id(slot), store.entry(slot).kind->states[index].name, states[index]);
  }
  const Extra& extra = store.extra(slot);
  if (const EntityId partner = extra.partner) {
    if (store.heads[slot].kind == seat_kind && store.alive(partner))
      destroy(partner.slot(), Life::dying);
    store.edit_extra(partner.slot()).partner = {};
  }
  if (extra.alarm_is_far) far_alarms.erase({extra.alarm, slot});
  places.remove(slot);
  watchers.remove(slot);
  next_report.removed.push_back(store.id(slot));
  store.remove(slot);
}

}  // namespace sametick
