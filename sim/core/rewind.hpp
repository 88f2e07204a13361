#pragma once

#include "sim/core/simulation.hpp"

namespace sametick {

/// The world as one player saw it, for the length of one query.
class Rewind {
 public:
  /// Takes a seat, or an entity that a player controls. With any other entity, or none, all is as
  /// it is now. Throws Error if the rules keep no history.
  Rewind(const World& world, const Simulation& simulation, EntityId viewer);

  /// Where the player saw the entity, or else where it is now.
  Vec position(Slot slot) const {
    return lag_ == 0 ? simulation_.store.hot[slot].motion.position : seen_position(slot);
  }
  /// Widens bounds, so that they hold the present place of all that was seen within them.
  Bounds widened(Bounds bounds) const;
  /// What rewinding one entity costs, in units of World::work.
  std::uint64_t cost() const { return static_cast<std::uint64_t>(lag_.floor()); }

 private:
  Vec seen_position(Slot slot) const;
  bool was_sent(Slot slot, Vec position) const;

  const World& world_;
  const Simulation& simulation_;
  /// In ticks. Zero rewinds nothing.
  Fixed lag_;
  EntityId seat_;
  Slot own_ = 0;
  Vec eye_;
};

}  // namespace sametick
