#include <algorithm>
#include <tuple>

#include "sim/core/physics/integration.hpp"
#include "sim/core/simulation.hpp"

namespace sametick {

void Simulation::locate(Slot slot) {
  const Head& head = store.heads[slot];
  if (head.kind <= seat_kind) return;
  const Vec position = store.hot[slot].motion.position;
  const Vec half_size = store.body(slot).half_size;
  places.place(slot, position, std::max(half_size.x, half_size.y), head.asleep && head.has_body);
  if (head.watches) watchers.place(slot, position, store.extra(slot).waking_radius);
}

void Simulation::move() {
  admit_joiners();
  wall_hits.clear();
  Integration integration{.heads = store.heads.data(),
                          .hot = store.hot.data(),
                          .bodies = store.kept_bodies().data(),
                          .sweeps = room_for(sweeps, store.heads.size()),
                          .swept = room_for(swept, awake.size()),
                          .map = map,
                          .rate = catalog->rate};
  // The entities are integrated in short runs, so that those which need more care are still in the
  // processor's cache.
  std::array<Slot, 256> left;
  for (std::span<const Slot> rest = awake; !rest.empty();) {
    const std::span<const Slot> run = rest.first(std::min(rest.size(), left.size()));
    rest = rest.subspan(run.size());
    for (const Slot slot :
         std::span(left).first(integrate(catalog->instructions, integration, run, left.data())))
      move_with_care(slot, integration.swept);
  }
  swept_count = static_cast<std::size_t>(integration.swept - swept.data());
  if (store.lists_writes) tell_of_moves();
}

bool Simulation::is_blocked_for(Slot walker, Cell cell) const {
  bool blocked = false;
  places.search(Bounds::around(cell.middle(), {1, 1}), false, [&](Slot slot) {
    const Head& head = store.heads[slot];
    if (slot == walker || !store.entry(slot).kind->blocks_walkers || head.life != Life::live ||
        !head.has_body || !head.collidable)
      return;
    const Motion& motion = store.hot[slot].motion;
    const Vec offset = cell.middle() - motion.position;
    const KeptBody& body = store.body(slot);
    if (head.steered && store.extra(slot).steering.controller.mode == Controller::Mode::tiles) {
      const bool is_next = (offset.x == 0 || offset.y == 0) && longer_side(offset) < Fixed::scale &&
                           wide_dot(offset, motion.velocity) > 0;
      blocked |= is_next || Cell::at(motion.position) == cell;
    } else if (body.type == BodyType::immovable && motion.velocity == Vec{}) {
      blocked |= abs(offset.x) <= body.half_size.x && abs(offset.y) <= body.half_size.y;
    }
  });
  return blocked;
}

Steering Simulation::steering_past_bodies(Slot slot) const {
  Steering steering = store.extra(slot).steering;
  if (!catalog->has_blockers || steering.controller.mode != Controller::Mode::tiles)
    return steering;
  const Vec position = store.hot[slot].motion.position;
  const Cell own = Cell::at(position);
  if (position != own.middle()) return steering;
  Input& input = steering.input;
  if (input.move_x != 0 && is_blocked_for(slot, {own.x + (input.move_x > 0 ? 1 : -1), own.y}))
    input.move_x = 0;
  if (input.move_y != 0 && is_blocked_for(slot, {own.x, own.y + (input.move_y > 0 ? 1 : -1)}))
    input.move_y = 0;
  return steering;
}

void Simulation::move_with_care(Slot slot, SweptBody*& next_swept) {
  Head& head = store.heads[slot];
  const bool fresh = std::exchange(head.fresh, false);
  if (fresh) store.mark(slot);
  if (!head.active || head.life != Life::live) return;

  Motion& motion = store.hot[slot].motion;
  const KeptBody& body = store.body(slot);
  const Vec start = motion.position;
  const Vec step = catalog->rate.per_tick(motion.velocity);
  bool is_shot_in_wall = false;
  if (!head.steered && longer_side(step) <= body.longest_plain_step &&
      map.in_the_open(Cell::at(start))) {
    motion.position += step;
  } else if (const std::optional<WallHit> hit = sametick::move(
                 motion, body, head.steered ? steering_past_bodies(slot) : Steering{}, map,
                 catalog->rate, catalog->switches)) {
    wall_hits.emplace_back(slot, *hit);
    is_shot_in_wall = body.type == BodyType::trigger &&
                      map.blocks(Cell::at(start), Blocks::movement) &&
                      catalog->switches.walls_push_out();
  }
  if (LooseGrid::changes_cell(start, motion.position)) locate(slot);
  sweeps[slot] = {
      .start = start, .fast = is_fast(motion.position - start, body.half_size), .fresh = fresh};
  if (head.has_body && head.collidable && !is_shot_in_wall)
    *next_swept++ = {Bounds::swept(start, motion.position, body.half_size), slot};
}

void Simulation::touch() {
  begin(TickPhase::collide);
  find_contacts();
  alert_watchers();
  resolve_contacts();
  if (history) history->record(store, awake, shoved, tick);
  if (store.lists_writes) tell_of_collisions();
  begin(TickPhase::touch);
  run_touch_hooks();
  begin(TickPhase::act);
  act();
}

void Simulation::find_contacts() {
  const std::span<const SlotPair> pairs = broad_phase.find({swept.data(), swept_count}, map);
  if (places.has_dormant()) {
    for (const SlotPair pair : pairs) {
      for (const Slot slot : {lower_of(pair), higher_of(pair)}) {
        const Head& head = store.heads[slot];
        if (head.asleep)
          sweeps[slot] = {.start = store.hot[slot].motion.position, .fresh = head.fresh};
      }
    }
  }
  for (const Displaced& stopped : solver.detect(pairs, map)) locate(stopped.slot);

  // A body that another has stopped never reached its wall.
  for (const auto& [slot, hit] : wall_hits) {
    if (sweeps[slot].cut) store.hot[slot].motion.velocity = hit.velocity;
  }
  std::erase_if(wall_hits, [&](const auto& hit) { return sweeps[hit.first].cut; });
}

void Simulation::alert_watchers() {
  for (const EntityId seat : seats) {
    const EntityId entity = store.extra(seat.slot()).partner;
    if (!store.exists(entity)) continue;
    const Slot slot = entity.slot();
    if (store.heads[slot].life != Life::live || !store.heads[slot].active) continue;
    const Vec now = store.hot[slot].motion.position;
    const bool fresh = sweeps[slot].fresh;
    const Vec before = sweeps[slot].start - (fresh ? Vec{} : store.hot[slot].shove);
    if (now == before && !fresh) continue;
    // Waking an entity moves nothing in this grid, so the search can go on.
    watchers.search(Bounds::swept(before, now, {}), false, [&](Slot watcher) {
      const Vec middle = store.hot[watcher].motion.position;
      const RoundedBox circle{{}, store.extra(watcher).waking_radius};
      if ((fresh || !circle.contains(before - middle)) &&
          circle.first_entry(before - middle, now - middle))
        keep_awake(watcher);
    });
  }
}

void Simulation::resolve_contacts() {
  for (const Slot slot : shoved) {
    store.hot[slot].shove = {};
    if (store.heads[slot].life != Life::live) store.mark(slot);
  }
  shoved.clear();
  for (const Displaced& body : solver.resolve(map)) {
    Hot& hot = store.hot[body.slot];
    if (hot.motion == body.before) continue;
    keep_awake(body.slot);
    hot.shove = hot.motion.position - body.before.position;
    if (hot.shove != Vec{}) shoved.push_back(body.slot);
    if (LooseGrid::changes_cell(body.before.position, hot.motion.position)) locate(body.slot);
  }
}

void Simulation::run_touch_hooks() {
  touches.clear();
  for (const Contact& contact : solver.contacts()) {
    if (!contact.begins) continue;
    for (const Slot slot : {contact.a, contact.b}) {
      // Only a sleeper can still be fresh. It must not begin the same touch again when it is awake.
      if (std::exchange(store.heads[slot].fresh, false)) store.mark(slot);
      wake(slot);
    }
    if (store.entry(contact.a).on_touch != 0 || store.entry(contact.b).on_touch != 0)
      touches.push_back(contact);
  }
  std::sort(touches.begin(), touches.end(), [](const Contact& x, const Contact& y) {
    return std::tie(x.moment, x.a, x.b) < std::tie(y.moment, y.a, y.b);
  });

  // An earlier hook may have destroyed it, switched it off or put it somewhere else.
  const auto still_there = [&](Slot slot) {
    const Head& head = store.heads[slot];
    return head.life == Life::live && head.active && !head.fresh;
  };
  const auto tell = [&](Slot self, Slot other, Vec point) {
    const FunctionIndex hook = store.entry(self).on_touch;
    if (hook != 0 && store.heads[self].life == Life::live)
      call(hook, {store.id(self), store.id(other), point});
  };
  for (const Contact& contact : touches) {
    if (!still_there(contact.a) || !still_there(contact.b) || !store.heads[contact.a].collidable ||
        !store.heads[contact.b].collidable)
      continue;
    // Both hear of a touch even if the first has destroyed itself, so that it matters little which
    // of the two has the lower id.
    tell(contact.a, contact.b, contact.point_a);
    tell(contact.b, contact.a, contact.point_b);
  }
  for (const auto& [slot, hit] : wall_hits) {
    const FunctionIndex hook = store.entry(slot).on_wall;
    if (hook == 0 || !still_there(slot)) continue;
    const std::array<Value, 2> arguments{hit.cell.middle(), hit.normal};
    call(
        hook,
        {.self = store.id(slot), .point = store.hot[slot].motion.position, .arguments = arguments});
  }
}

}  // namespace sametick
