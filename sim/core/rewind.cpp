#include "sim/core/rewind.hpp"

#include <algorithm>

#include "base/text/message.hpp"

namespace sametick {

Rewind::Rewind(const World& world, const Simulation& simulation, EntityId viewer)
    : world_(world), simulation_(simulation) {
  if (!viewer) return;
  const EntityStore& store = simulation.store;
  const std::optional<LagCompensation>& settings = simulation.catalog->rules.lag_compensation;
  if (!settings) fail("the game keeps no history for `seen_by`: give it a `max_rewind`");
  const Slot slot = simulation.slot_of(viewer);
  seat_ = store.heads[slot].kind == seat_kind ? viewer : store.extra(slot).partner;
  if (!store.exists(seat_)) return;
  const Extra& seat = store.extra(seat_.slot());
  const Fixed lag = std::min(seat.player.lag, settings->max_lag);
  if (lag == 0 || !store.alive(seat.partner)) return;
  own_ = seat.partner.slot();
  // A player who has since been put elsewhere was shown another part of the world.
  const std::optional<Vec> eye = simulation.history->position(store, own_, simulation.tick, lag);
  if (!eye) return;
  eye_ = simulation.map.clamp(*eye);
  lag_ = lag;
}

Bounds Rewind::widened(Bounds bounds) const {
  if (lag_ == 0) return bounds;
  const Fixed reach = simulation_.history->reach(lag_);
  const auto moved = [&](std::int32_t edge, int way) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(edge + std::int64_t{reach.raw} * way,
                                                              INT32_MIN / 2, INT32_MAX / 2));
  };
  bounds.min_x = moved(bounds.min_x, -1);
  bounds.min_y = moved(bounds.min_y, -1);
  bounds.max_x = moved(bounds.max_x, 1);
  bounds.max_y = moved(bounds.max_y, 1);
  return bounds;
}

Vec Rewind::seen_position(Slot slot) const {
  const Vec present = simulation_.store.hot[slot].motion.position;
  // A client predicts its own entity, and so draws it in the present.
  if (slot == own_) return present;
  const std::optional<Vec> past =
      simulation_.history->position(simulation_.store, slot, simulation_.tick, lag_);
  if (!past || *past == present) return present;
  const Vec on_map = simulation_.map.clamp(*past);
  return was_sent(slot, on_map) ? on_map : present;
}

bool Rewind::was_sent(Slot slot, Vec position) const {
  const EntityStore& store = simulation_.store;
  const Kind& kind = *store.entry(slot).kind;
  if (!store.heads[slot].visible || (!kind.look && !store.extra(slot).look) ||
      !within(position - eye_, store.extra(seat_.slot()).player.sight) ||
      !world_.in_audience(seat_, kind.audience, store.id(slot)))
    return false;
  return !simulation_.catalog->rules.lag_compensation->line_of_sight ||
         simulation_.map.line_of_sight(eye_, position);
}

}  // namespace sametick
