#pragma once

#include "sim/core/contacts.hpp"

namespace sametick {

/// What the Move phase reads and writes.
struct Drifting {
  const Head* heads;
  Hot* hot;
  const KeptBody* bodies;
  Journey* journeys;
  /// Where the next one goes.
  SweptBody* swept;
  const TileMap& map;
  TickRate rate;
  /// What TickRate::per_tick multiplies by.
  std::int64_t reciprocal = Fixed::divide(std::int64_t{1} << 32, rate.per_second());
};

/// Moves the entities that simply go on, as most do: unsteered, in the open, and within their cell
/// of the grid. Writes the others to `left`, and returns their number.
std::size_t drift(Instructions instructions, Drifting& drifting, std::span<const Slot> slots,
                  Slot* left);

}  // namespace sametick
