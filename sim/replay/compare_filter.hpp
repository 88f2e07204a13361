#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <sametick/sim/world.hpp>

namespace sametick::replay {

/// The only things that two runs must agree on.
struct CompareFilter {
  /// A field of any entity, as `hp`, or of one kind, as `imp.hp` or `player.score`.
  std::vector<std::string> fields;
  /// Events by name. Their ticks, number and fields count, and their places do not.
  std::vector<std::string> events;

  bool empty() const { return fields.empty() && events.empty(); }
};

/// Compares two runs on a filter. One more bullet changes every id after it, so a seat, and the
/// entity that it controls, are known by the player's number, and any other entity by its kind and
/// by how many of that kind came before it. An entity that a value refers to counts by its kind.
class FilteredComparison {
 public:
  explicit FilteredComparison(CompareFilter filter) : filter_(std::move(filter)) {}

  std::vector<Difference> fields(const SavedWorld& expected, const SavedWorld& actual);
  /// Compares two lists of events. Each comes with its world as that stands after the tick.
  std::vector<Difference> events(std::span<const Event> expected, const World& expected_world,
                                 std::span<const Event> actual, const World& actual_world);

  /// Throws Error for a part of the filter that has named nothing in all that was compared, and is
  /// no state of that world's kinds either, since a misspelt name would pass for ever.
  void require_all_found(const World& world);

  /// The id in the expected run of an entity that `fields` has last named.
  EntityId expected_id(EntityId id) const;

 private:
  /// Tells the entities of one run by names that hold in the other.
  class Roles {
   public:
    /// Numbers the entities that are new since the last call.
    void update(const SavedWorld& world);
    const std::string& of(EntityId id) const { return roles_.at(id).role; }
    /// How a value that refers to it is compared.
    std::string reference_to(EntityId id) const;
    std::map<std::string, EntityId> ids() const;

   private:
    struct Entry {
      Name kind;
      std::uint64_t number_in_kind = 0;
      std::string role;
      bool is_of_player = false;
    };

    std::map<EntityId, Entry> roles_;
    std::map<Name, std::uint64_t> counts_;
  };

  std::map<std::string, SavedEntity> project(const SavedWorld& world, Roles& roles);

  Roles expected_roles_;
  Roles actual_roles_;
  std::map<EntityId, EntityId> expected_ids_;
  CompareFilter filter_;
  std::set<std::string> seen_fields_;
  std::set<std::string> seen_events_;
};

}  // namespace sametick::replay
