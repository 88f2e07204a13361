#pragma once

#include <string>

#include "protocol/replication/roster.hpp"
#include "protocol/replication/scene.hpp"

namespace sametick::replication {

/// Puts values into words for HUDs and the feed. The scene and the roster may be a tick behind the
/// world, and then still know the entities that the tick removed.
struct Wording {
  const Scene& scene;
  const Roster& roster;

  /// Whose seat it is, or who controls it.
  std::optional<PlayerNumber> player_of(EntityId id) const;
  /// As shown::display, but an entity is its player's name, or else its label or its kind.
  std::string words(const Value& value) const;
  /// Fills each `{field}` of a text. A blank that names no field is left empty.
  std::string fill(std::string_view text, std::span<const Field> fields) const;
};

}  // namespace sametick::replication
