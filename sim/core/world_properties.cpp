// World: what every entity has, from its position to its look.

#include <algorithm>

#include "base/text/message.hpp"
#include "sim/core/simulation.hpp"
#include "sim/core/store/memory_count.hpp"

namespace sametick {
namespace {

void write_motion(Simulation& simulation, Slot slot, const Motion& motion) {
  if (simulation.store.hot[slot].motion == motion) return;
  simulation.keep_awake_unless_self(slot);
  simulation.store.hot[slot].motion = motion;
  simulation.store.list_write(slot);
  // Only the motion of the entities on the awake list is hashed without a mark.
  if (!simulation.in_tick_body() || simulation.store.heads[slot].life != Life::live)
    simulation.store.mark(slot);
}

/// Marks an entity as having just appeared where it is, so that whatever it overlaps counts as a
/// new touch.
void freshen(Simulation& simulation, Slot slot) {
  simulation.keep_awake_unless_self(slot);
  simulation.store.heads[slot].fresh = true;
  simulation.store.mark(slot);
  simulation.locate(slot);
  simulation.note_arrival(slot);
}

void switch_presence(Simulation& simulation, EntityId id, bool Head::* flag, bool on) {
  const Slot slot = simulation.slot_of(id);
  if (std::exchange(simulation.store.heads[slot].*flag, on) == on) return;
  simulation.store.mark(slot);
  if (on) freshen(simulation, slot);
}

}  // namespace

Vec World::position(EntityId id) const {
  return simulation_->store.hot[simulation_->slot_of(id)].motion.position;
}
Vec World::velocity(EntityId id) const {
  return simulation_->store.hot[simulation_->slot_of(id)].motion.velocity;
}

void World::teleport(EntityId id, Vec position) {
  const Slot slot = simulation_->slot_on_map(id);
  simulation_->require_on_map(position);
  if (position == this->position(id)) return;
  write_motion(*simulation_, slot, {position, velocity(id)});
  freshen(*simulation_, slot);
}

void World::set_velocity(EntityId id, Vec velocity) {
  const Slot slot = simulation_->slot_on_map(id);
  if (!within(velocity, max_speed))
    fail("the velocity ", to_string(velocity), " is over the limit of ", to_string(max_speed),
         " tiles a second");
  write_motion(*simulation_, slot, {position(id), velocity});
}

void World::push(EntityId id, Vec impulse) {
  const Body& body = simulation_->store.body(simulation_->slot_on_map(id));
  if (body.type != BodyType::immovable)
    set_velocity(id, clamp_length(velocity(id) + impulse / body.mass, max_speed));
}

Vec World::force(EntityId id) const {
  return simulation_->store.extra(simulation_->slot_of(id)).steering.force;
}

void World::set_force(EntityId id, Vec force) {
  const Slot slot = simulation_->slot_on_map(id);
  if (force == this->force(id)) return;
  simulation_->store.edit_extra(slot).steering.force = force;
  simulation_->store.update_shortcuts(slot);
  simulation_->keep_awake_unless_self(slot);
}

Fixed World::facing(EntityId id) const {
  return simulation_->store.cold[simulation_->slot_of(id)].facing;
}

void World::set_facing(EntityId id, Fixed turns) {
  const Slot slot = simulation_->slot_of(id);
  const Fixed facing = Fixed::from_raw(turns.raw & (Fixed::scale - 1));
  if (std::exchange(simulation_->store.cold[slot].facing, facing) != facing)
    simulation_->store.mark(slot);
}

std::optional<Body> World::body(EntityId id) const {
  const Slot slot = simulation_->slot_of(id);
  return simulation_->store.heads[slot].has_body ? std::optional(simulation_->store.body(slot))
                                                 : std::nullopt;
}

void World::set_body(EntityId id, const std::optional<Body>& body) {
  const Slot slot = simulation_->slot_on_map(id);
  if (body) validate(*body);
  EntityStore& store = simulation_->store;
  const Body next = body.value_or(no_body);
  const Body last = static_cast<const Body&>(store.body(slot));
  if (next == last) return;
  store.set_body(slot, next);
  store.heads[slot].has_body = body.has_value();
  store.mark(slot);
  if (next.half_size != last.half_size || next.shape != last.shape || next.type != last.type)
    freshen(*simulation_, slot);
}

const Controller& World::controller(EntityId id) const {
  return simulation_->store.extra(simulation_->slot_of(id)).steering.controller;
}

void World::set_controller(EntityId id, const Controller& controller) {
  const Slot slot = simulation_->slot_on_map(id);
  validate(controller);
  if (controller == this->controller(id)) return;
  Steering& steering = simulation_->store.edit_extra(slot).steering;
  steering.controller = controller;
  if (controller.mode != Controller::Mode::off)
    set_facing(id, steer_facing(facing(id), steering.input));
  simulation_->store.update_shortcuts(slot);
  simulation_->keep_awake_unless_self(slot);
}

EntityId World::owner(EntityId id) const {
  return simulation_->store.cold[simulation_->slot_of(id)].owner;
}

void World::set_owner(EntityId id, EntityId owner) {
  const Slot slot = simulation_->slot_of(id);
  simulation_->store.cold[slot].owner = owner;
  simulation_->store.mark(slot);
}

const Name& World::team(EntityId id) const {
  return simulation_->catalog->teams[simulation_->store.cold[simulation_->slot_of(id)].team];
}

void World::set_team(EntityId id, const Name& team) {
  const Slot slot = simulation_->slot_of(id);
  simulation_->store.cold[slot].team = simulation_->catalog->team(team);
  simulation_->store.mark(slot);
  if (kind_index(id) != seat_kind) return;
  simulation_->settled_audiences.clear();
  if (controlled_by(id)) set_team(controlled_by(id), team);
}

bool World::visible(EntityId id) const {
  return simulation_->store.heads[simulation_->slot_of(id)].visible;
}
bool World::active(EntityId id) const {
  return simulation_->store.heads[simulation_->slot_of(id)].active;
}
bool World::collidable(EntityId id) const {
  return simulation_->store.heads[simulation_->slot_of(id)].collidable;
}

void World::set_visible(EntityId id, bool visible) {
  const Slot slot = simulation_->slot_of(id);
  if (std::exchange(simulation_->store.heads[slot].visible, visible) == visible) return;
  simulation_->store.mark(slot);
  simulation_->note_arrival(slot);
}

void World::set_active(EntityId id, bool active) {
  switch_presence(*simulation_, id, &Head::active, active);
}
void World::set_collidable(EntityId id, bool collidable) {
  switch_presence(*simulation_, id, &Head::collidable, collidable);
}

const Look* World::look(EntityId id) const {
  const std::optional<Look>& own = simulation_->store.extra(simulation_->slot_of(id)).look;
  const std::optional<Look>& look = own ? own : kind(id).look;
  return look ? &*look : nullptr;
}

void World::set_look(EntityId id, Look look) {
  const Slot slot = simulation_->slot_on_map(id);
  check_look(look, kind(id));
  const Look* last = this->look(id);
  if (last != nullptr && *last == look) return;
  if (!simulation_->store.extra(slot).look)
    simulation_->store.claim_memory(memory_count::look_bytes);
  simulation_->store.edit_extra(slot).look = std::move(look);
}

}  // namespace sametick
