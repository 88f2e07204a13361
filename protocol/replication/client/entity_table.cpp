#include "protocol/replication/client/entity_table.hpp"

#include <payloads_generated.h>

#include <algorithm>

#include "protocol/messages/codec.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick::replication {
namespace {

/// A step that is this much longer than the entity's speed explains is a jump, and is not smoothed.
constexpr Fixed longest_glide = 1.5_fx;
constexpr std::size_t max_departed = 1024;

template <typename Items, typename Visit>
void for_each_in(const Items* items, Visit&& visit) {
  if (items == nullptr) return;
  for (const auto& item : *items) visit(item);
}

void sort_by_id(std::vector<shown::Entity>& entities) {
  const auto same = [](const shown::Entity& a, const shown::Entity& b) { return a.id == b.id; };
  std::sort(entities.begin(), entities.end(),
            [](const shown::Entity& a, const shown::Entity& b) { return a.id < b.id; });
  entities.erase(std::unique(entities.begin(), entities.end(), same), entities.end());
}

}  // namespace

EntityTable::Row& EntityTable::row(Handle handle) {
  require(handle < max_view_entities, "a handle is out of range");
  if (handle >= rows_.size()) rows_.resize(handle + std::size_t{1});
  return rows_[handle];
}

void EntityTable::apply(Reader& reader, const wire::Snapshot& snapshot, net::Sequence sequence,
                        Tick tick) {
  const Stamp stamp = 2 * sequence + 2;
  const Tick long_ago = tick + -game_->tick_rate;
  departed_.erase(departed_.begin(),
                  std::find_if(departed_.begin(), departed_.end(),
                               [&](const Row& gone) { return gone.left > long_ago; }));

  for_each_in(snapshot.exits(), [&](Handle handle) { exit(handle, stamp, tick); });
  for_each_in(snapshot.entries(), [&](const wire::Entry* entry) { enter(*entry, stamp, tick); });
  for_each_in(snapshot.moves(), [&](const wire::Move* one) { move(*one, stamp, tick); });
  for_each_in(snapshot.numbers(), [&](const wire::Number* number) {
    set_state(number->handle(), number->state(), value_of(number->type(), number->number()), stamp);
  });
  for_each_in(snapshot.states(), [&](const wire::State* state) {
    set_state(state->handle(), state->state(), reader.value(state->value()), stamp);
  });
  for_each_in(snapshot.looks(), [&](const wire::Restyle* restyle) {
    Row& held = row(restyle->handle());
    if (stamp < held.life_stamp || stamp < held.look_stamp) return;
    held.look = restyle->look() ? std::make_unique<Look>(reader.look(restyle->look())) : nullptr;
    held.look_stamp = stamp;
    held.animation_start = tick + -restyle->animation_age();
  });
}

void EntityTable::apply(const StatePatch& change) {
  const auto baseline = baselines_.find({change.handle, change.state});
  require(baseline != baselines_.end(), "a patch has nothing to apply to");
  apply(LargeState{change.after, change.handle, change.state,
                   patched(baseline->second, change.patch)});
}

void EntityTable::apply(LargeState large) {
  if (is_structure(large.value)) baselines_[{large.handle, large.state}] = large.value;
  set_state(large.handle, large.state, std::move(large.value), 2 * large.after + 3);
}

void EntityTable::enter(const wire::Entry& entry, Stamp stamp, Tick tick) {
  require(entry.kind() < game_->kinds.size(), "an entity has an unknown kind");
  require(entry.team() <= game_->teams.size(), "an entity has an unknown team");
  Row& held = row(entry.move().handle());
  if (stamp < held.life_stamp) return;
  const EntityId id{entry.id_low() | std::uint64_t{entry.id_middle()} << 32 |
                    std::uint64_t{entry.id_high()} << 48};
  if (!held.present || held.id != id) {
    held.entered = tick;
    held.trajectory_count = held.trajectory_stamp > stamp ? 1 : 0;
    if (held.look_stamp < stamp) held.animation_start = tick;
  }
  held.present = true;
  held.life_stamp = stamp;
  held.id = id;
  held.kind = entry.kind();
  held.team = entry.team();
  held.player = player_of(entry.player());
  if (held.look_stamp < stamp) held.look.reset();

  const std::vector<StateSpec>& specs = game_->kinds[held.kind].states;
  held.states.resize(specs.size());
  held.state_stamps.resize(specs.size());
  for (std::size_t state = 0; state < specs.size(); ++state) {
    const Value& value = held.states[state];
    if (held.state_stamps[state] < stamp || (value.is_set() && value.type() != specs[state].type))
      held.states[state] = specs[state].initial;
  }
  move(entry.move(), stamp, tick);
}

void EntityTable::exit(Handle handle, Stamp stamp, Tick tick) {
  Row& held = row(handle);
  if (stamp < held.life_stamp) return;
  held.life_stamp = stamp;
  if (!std::exchange(held.present, false) || departed_.size() >= max_departed) return;
  // The handle keeps its parts: a later packet may have written some for the entity's return.
  departed_.push_back({.team = held.team,
                       .trajectory_count = held.trajectory_count,
                       .kind = held.kind,
                       .player = held.player,
                       .id = held.id,
                       .entered = held.entered,
                       .left = tick,
                       .animation_start = held.animation_start,
                       .trajectories = held.trajectories,
                       .look = held.look ? std::make_unique<Look>(*held.look) : nullptr,
                       .states = held.states});
}

void EntityTable::move(const wire::Move& move, Stamp stamp, Tick tick) {
  Row& held = row(move.handle());
  if (stamp < held.life_stamp || stamp < held.trajectory_stamp) return;
  held.trajectory_stamp = stamp;
  std::copy_backward(held.trajectories.begin(), held.trajectories.end() - 1,
                     held.trajectories.end());
  held.trajectories[0] = {tick + -move.age(), move.x(),          move.y(),
                          move.velocity_x(),  move.velocity_y(), move.facing()};
  if (held.trajectory_count < kept_trajectories) ++held.trajectory_count;
}

void EntityTable::set_state(Handle handle, std::size_t state, Value value, Stamp stamp) {
  Row& held = row(handle);
  if (stamp < held.life_stamp) return;
  // A handle passes to another entity only once its exit has arrived, so the kind is the right one.
  if (held.present) {
    const std::vector<StateSpec>& specs = game_->kinds[held.kind].states;
    require(state < specs.size(), "an entity has an unknown state");
    require(!value.is_set() || value.type() == specs[state].type, "a state has the wrong type");
  } else if (state >= held.states.size()) {
    held.states.resize(state + 1);
    held.state_stamps.resize(state + 1);
  }
  if (stamp < held.state_stamps[state]) return;
  held.state_stamps[state] = stamp;
  held.states[state] = std::move(value);
}

const Trajectory& EntityTable::Row::trajectory_at(Tick tick) const {
  std::size_t index = 0;
  while (index + 1 < trajectory_count && trajectories[index].base > tick) ++index;
  return trajectories[index];
}

shown::Entity EntityTable::show(const Row& row, const Trajectory& trajectory, Vec position) const {
  const shown::Kind& kind = game_->kinds[row.kind];
  shown::Entity entity{.id = row.id,
                       .kind = &kind,
                       .look = row.look ? row.look.get() : &kind.look,
                       .position = position,
                       .velocity = trajectory.velocity(),
                       .facing = trajectory.turns(),
                       .team = row.team != 0 ? game_->teams[row.team - 1U].name : Name(),
                       .player = row.player,
                       .states = row.states,
                       .animation_start = row.animation_start};
  const auto other = std::ranges::find_if(
      kind.looks, [&](const StateLook& look) { return entity.state(look.state) == Value(true); });
  if (other != kind.looks.end()) entity.look = &other->look;
  return entity;
}

void EntityTable::list(Tick tick, std::vector<shown::Entity>& entities) const {
  entities.clear();
  for (const Row& held : rows_) {
    if (!held.present || held.kind <= seat_kind_index) continue;
    const Trajectory& trajectory = held.trajectories[0];
    entities.push_back(show(held, trajectory, trajectory.position(tick, game_->tick_rate)));
  }
  sort_by_id(entities);
}

void EntityTable::list(Tick tick, Fixed fraction, std::vector<shown::Entity>& entities) const {
  entities.clear();
  const int rate = game_->tick_rate;
  const auto add = [&](const Row& held) {
    if (held.kind <= seat_kind_index) return;
    const Trajectory& trajectory = held.trajectory_at(tick);
    const Vec from = trajectory.position(tick, rate);
    const Vec step = held.trajectory_at(tick + 1).position(tick + 1, rate) - from;
    const bool glides = within(step - trajectory.velocity() / rate, longest_glide);
    entities.push_back(show(held, trajectory, glides ? from + step * fraction : from));
  };
  for (const Row& held : rows_) {
    // The player's own entity is drawn ahead of the others, and cannot wait for its tick.
    if (held.present && (held.entered <= tick || held.player)) add(held);
  }
  for (const Row& gone : departed_) {
    if (gone.entered <= tick && tick < gone.left) add(gone);
  }
  sort_by_id(entities);
}

std::vector<Field> EntityTable::states_of(std::size_t kind) const {
  const Row* newest = nullptr;
  for (const Row& held : rows_) {
    if (held.present && held.kind == kind && (!newest || held.life_stamp > newest->life_stamp))
      newest = &held;
  }
  std::vector<Field> fields;
  for (std::size_t state = 0; newest != nullptr && state < newest->states.size(); ++state) {
    if (newest->states[state].is_set())
      fields.push_back({game_->kinds[kind].states[state].name, newest->states[state]});
  }
  return fields;
}

}  // namespace sametick::replication
