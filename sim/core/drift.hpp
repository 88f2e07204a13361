#pragma once

#include <algorithm>
#include <cstdlib>

#include <sametick/sim/movement.hpp>

namespace sametick {

/// What moves an entity that has no body.
inline constexpr Body no_body{.type = BodyType::trigger, .hits_walls = false, .half_size = {}};

inline std::int32_t longer_side(Vec vector) {
  return std::max(std::abs(vector.x.raw), std::abs(vector.y.raw));
}

/// Whether a step is so long for its body that looking only at where it ends could miss something.
inline bool is_fast(Vec step, Vec half_size) {
  return 2 * longer_side(step) > std::min(half_size.x.raw, half_size.y.raw);
}

/// Whether a body can take a step from here without coming near a wall or the map's edge.
inline bool is_clear(Vec position, Vec half_size, Vec step, const TileMap& map) {
  return std::max(half_size.x.raw, half_size.y.raw) + longer_side(step) <= Fixed::scale &&
         map.in_the_open(Cell::at(position));
}

/// What move() does to an unsteered body in the common case: no drag, and no wall near. Returns
/// false, having done nothing, in any other case.
inline bool drift(Motion& motion, const Body& body, const TileMap& map, TickRate rate) {
  if (body.drag.raw != 0 || !within(motion.velocity, body.top_speed)) return false;
  const Vec step = rate.per_tick(motion.velocity);
  if (!is_clear(motion.position, body.half_size, step, map)) return false;
  motion.position.x.raw += step.x.raw;
  motion.position.y.raw += step.y.raw;
  return true;
}

/// Where a body ends up when it is shoved: along the walls, and never into one.
Vec slide(Vec position, const Body& body, Vec displacement, const TileMap& map);

}  // namespace sametick
