#pragma once

#include <algorithm>

#include <sametick/sim/world.hpp>

namespace sametick::screen {

/// The seat that owns an entity, or that controls its owner. Null for none.
inline EntityId owning_seat(const World& world, EntityId id) {
  const EntityId owner = world.owner(id);
  if (!world.exists(owner)) return {};
  return &world.kind(owner) == &world.rules().seat ? owner : world.seat_of(owner);
}

/// An entity that gives its owner sight.
struct Eye {
  Vec place;
  Fixed sight;

  friend bool operator==(const Eye&, const Eye&) = default;
};

/// Where a client looks from in one frame, and with whose rights.
struct Observer {
  /// Sees nothing on the map, since it looks from outside and has no sight.
  static Observer blind() { return {.eye = {-1, -1}, .leave_margin = 0}; }

  /// Both may be null. A spectator has no seat, and is only in the audience "everyone".
  EntityId seat;
  EntityId entity;
  Vec eye;
  Fixed sight;
  bool line_of_sight = false;
  /// How much further than its sight an entity must go to leave a view, so that it does not flicker
  /// at the edge.
  Fixed leave_margin = 2;
  std::vector<Eye> more_eyes;

  /// What `reach` has on top of `sight` is added for each further eye too.
  bool sees(Vec place, Fixed reach, const TileMap& map) const {
    return sees_from(eye, place, reach, map) ||
           std::ranges::any_of(more_eyes, [&](const Eye& other) {
             return sees_from(other.place, place, other.sight + reach - sight, map);
           });
  }

  bool sees_from(Vec from, Vec place, Fixed reach, const TileMap& map) const {
    if (!within(place - from, reach)) return false;
    if (!line_of_sight) return true;
    // What is in a wall, such as a door or a torch, is seen where the wall is.
    const std::optional<TileHit> hit = map.trace(from, place, Blocks::sight);
    return !hit || hit->cell == Cell::at(place);
  }

  friend bool operator==(const Observer&, const Observer&) = default;
};

}  // namespace sametick::screen
