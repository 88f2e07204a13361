#pragma once

#include <sametick/sim/presentation.hpp>
#include <sametick/sim/world.hpp>

namespace sametick::screen {

/// Whether it is set, and is not false, zero, empty or a null entity.
bool holds(const Value& value);

/// Reads the world with one client's rights.
struct Viewer {
  const World& world;
  /// Both may be null. A spectator has no seat.
  EntityId seat;
  EntityId entity;
  /// While an entry or a line is made for an item of a list or map. A list's keys count from 1.
  Value key;
  Value item;

  /// Unset if the viewer may not see it, and without the fields that the viewer may not see.
  Value state(EntityId id, const Name& name) const;
  Value read(const Reference& reference) const;
  /// As read(), but a timer gives the whole seconds that it has left.
  Value read_blank(const Reference& reference) const;
  bool includes(const Audience& audience) const { return world.in_audience(seat, audience, seat); }
  bool shows(const Condition& condition) const;

  /// Calls `visit` with a viewer for each item, until it returns false.
  template <typename Visit>
  void for_each_item(const Value& items, const Visit& visit) const {
    const std::size_t count = items.type() >= Type::list ? items.item_count() : 0;
    for (std::size_t index = 0; index < count; ++index) {
      const Value place = items.type() == Type::map ? items.key(index) : Value(index + 1);
      if (!visit(Viewer{world, seat, entity, place, items.item(index)})) return;
    }
  }
};

using ReferenceVisitor = std::function<void(const Reference&)>;
void for_each_reference(const Condition& condition, const ReferenceVisitor& visit);
void for_each_reference(const HudItem& item, const ReferenceVisitor& visit);
void for_each_reference(const Menu& menu, const ReferenceVisitor& visit);

}  // namespace sametick::screen
