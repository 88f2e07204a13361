#pragma once

#include <set>
#include <string>

#include <sametick/sim/world.hpp>

namespace sametick {

/// An entity as `--entity` gives it: by its id, long or short, as `match`, or by a player's name.
class EntityArgument {
 public:
  explicit EntityArgument(std::string text);

  /// Null for a player's name.
  EntityId id() const { return id_; }
  /// Empty for an id.
  std::string player() const { return id_ ? "" : text_; }

  /// Looks among all that a world holds, or among what a tick has spawned.
  void look_in(const World& world);
  void look_in(const World& world, const Report& report);
  /// The entity, or that player's, if it has been seen. Otherwise it throws Error, with the nearest
  /// that has. `when` is like "at tick 40".
  EntityId require_seen(std::string_view when) const;
  /// Its kind, once it has been seen.
  const Name& kind() const { return kind_; }

 private:
  void see(const World& world, EntityId id);

  std::string text_;
  EntityId id_;
  EntityId found_;
  Name kind_;
  /// How far the nearest id is, in slots and then in generations, and what that is called.
  std::pair<std::uint64_t, std::uint64_t> nearest_distance_{UINT64_MAX, 0};
  std::string nearest_;
  std::set<std::string> players_;
};

}  // namespace sametick
