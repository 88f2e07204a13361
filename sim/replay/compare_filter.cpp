#include "sim/replay/compare_filter.hpp"

#include <algorithm>
#include <map>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick::replay {
namespace {

constexpr Name seat_kind_name = "seat";
constexpr std::size_t max_filtered_differences = 100;

bool is_listed(const std::vector<std::string>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// Scripts call a seat a player.
std::string qualified(const Name& kind, std::string_view field) {
  return join_text(kind == seat_kind_name ? "player" : kind.view(), ".", field);
}

/// The value with each entity in it replaced by what `describe` says of it.
template <typename Describe>
Value without_ids(const Value& value, const Describe& describe) {
  if (value.type() == Type::entity && value.entity()) return describe(value.entity());
  if (value.type() == Type::map) {
    List pairs = pairs_of_map(value);
    for (Value& part : pairs) part = without_ids(part, describe);
    return pairs;
  }
  if (value.type() != Type::list) return value;
  List items;
  value.for_each_item([&](const Value& item) { items.push_back(without_ids(item, describe)); });
  return items;
}

std::string role_text(bool is_seat, std::int64_t player) {
  return join_text(is_seat ? "player " : "the entity of player ", player);
}

const Value* field_of(const SavedEntity& entity, std::string_view name) {
  const auto found = std::find_if(entity.fields.begin(), entity.fields.end(),
                                  [&](const SavedField& field) { return field.name == name; });
  return found != entity.fields.end() ? &found->value : nullptr;
}

std::map<std::string, Value> event_fields(const Event& event, const World& world) {
  const auto describe = [&](EntityId id) {
    if (!world.exists(id)) return std::string("gone");
    const bool is_seat = world.kind(id).name == seat_kind_name;
    const EntityId seat = is_seat ? id : world.seat_of(id);
    return seat ? role_text(is_seat, static_cast<int>(world.player(seat).number))
                : world.kind(id).name.str();
  };
  std::map<std::string, Value> fields;
  for (const Field& field : event.fields)
    fields[field.name.str()] = without_ids(field.value, describe);
  return fields;
}

std::vector<const Event*> events_named(std::span<const Event> events, const std::string& name) {
  std::vector<const Event*> named;
  for (const Event& event : events) {
    if (event.name.view() == name) named.push_back(&event);
  }
  return named;
}

void require_seen(const std::vector<std::string>& names, const std::set<std::string>& seen,
                  std::string_view what) {
  for (const std::string& name : names) {
    if (seen.contains(name)) continue;
    fail("the match has no ", what, " ", quote(name), " to compare",
         suggest(name, std::vector(seen.begin(), seen.end())));
  }
}

}  // namespace

void FilteredComparison::Roles::update(const SavedWorld& world) {
  std::map<EntityId, Entry> now;
  for (const SavedEntity& entity : world.entities) {
    const auto known = roles_.find(entity.id);
    const std::uint64_t number =
        known != roles_.end() ? known->second.number_in_kind : ++counts_[entity.kind];
    now[entity.id] = {entity.kind, number, join_text(entity.kind.view(), " #", number)};
  }
  for (const SavedEntity& seat : world.entities) {
    if (seat.kind != seat_kind_name) continue;
    const Value* number = field_of(seat, "player.number");
    const Value* partner = field_of(seat, "player.partner");
    for (const EntityId id : {seat.id, partner != nullptr ? partner->entity() : EntityId{}}) {
      if (!now.contains(id)) continue;
      now[id].role = role_text(id == seat.id, number != nullptr ? number->integer() : 0);
      now[id].is_of_player = true;
    }
  }
  roles_ = std::move(now);
}

std::string FilteredComparison::Roles::reference_to(EntityId id) const {
  const auto found = roles_.find(id);
  if (found == roles_.end()) return "gone";
  return found->second.is_of_player ? found->second.role : found->second.kind.str();
}

std::map<std::string, EntityId> FilteredComparison::Roles::ids() const {
  std::map<std::string, EntityId> ids;
  for (const auto& [id, entry] : roles_) ids[entry.role] = id;
  return ids;
}

/// The chosen fields of a world's entities, by their roles.
std::map<std::string, SavedEntity> FilteredComparison::project(const SavedWorld& world,
                                                               Roles& roles) {
  roles.update(world);
  const auto describe = [&](EntityId id) { return roles.reference_to(id); };
  std::map<std::string, SavedEntity> projected;
  for (const SavedEntity& entity : world.entities) {
    SavedEntity chosen{entity.id, entity.kind};
    for (const SavedField& field : entity.fields) {
      const std::string full_name = qualified(entity.kind, field.name);
      if (seen_fields_.insert(full_name).second) seen_fields_.insert(field.name);
      if (is_listed(filter_.fields, field.name) || is_listed(filter_.fields, full_name))
        chosen.fields.push_back({field.name, without_ids(field.value, describe)});
    }
    if (!chosen.fields.empty()) projected[roles.of(entity.id)] = std::move(chosen);
  }
  return projected;
}

std::vector<Difference> FilteredComparison::fields(const SavedWorld& expected,
                                                   const SavedWorld& actual) {
  const auto left = project(expected, expected_roles_);
  auto right = project(actual, actual_roles_);
  std::vector<Difference> found;
  // A save leaves out a field that has its usual value, so a side may lack an entity that exists.
  const auto add = [&](const std::string& role, const SavedEntity* was, const SavedEntity* is) {
    if (found.size() >= max_filtered_differences) return;
    const EntityId expected_id = expected_roles_.ids()[role];
    const EntityId actual_id = actual_roles_.ids()[role];
    const EntityId id = actual_id ? actual_id : expected_id;
    expected_ids_[id] = expected_id;
    const auto side = [&](const SavedEntity* entity, EntityId own_id) {
      SavedWorld alone;
      if (entity != nullptr) {
        alone.entities.push_back({id, entity->kind, entity->fields});
      } else if (own_id) {
        alone.entities.push_back({id, (is != nullptr ? is : was)->kind});
      }
      return alone;
    };
    const std::vector<Difference> more = compare(side(was, expected_id), side(is, actual_id));
    found.insert(found.end(), more.begin(), more.end());
  };
  for (const auto& [role, was] : left) {
    const auto twin = right.extract(role);
    if (!twin || twin.mapped().fields != was.fields)
      add(role, &was, twin ? &twin.mapped() : nullptr);
  }
  for (const auto& [role, is] : right) add(role, nullptr, &is);
  return found;
}

EntityId FilteredComparison::expected_id(EntityId id) const {
  const auto found = expected_ids_.find(id);
  return found != expected_ids_.end() && found->second ? found->second : id;
}

std::vector<Difference> FilteredComparison::events(std::span<const Event> expected,
                                                   const World& expected_world,
                                                   std::span<const Event> actual,
                                                   const World& actual_world) {
  for (const Event& event : expected) seen_events_.insert(event.name.str());
  std::vector<Difference> found;
  for (const std::string& name : filter_.events) {
    const std::vector<const Event*> left = events_named(expected, name);
    const std::vector<const Event*> right = events_named(actual, name);
    if (left.size() != right.size()) {
      found.push_back(
          {.field = "count(" + name + ")", .expected = left.size(), .actual = right.size()});
      continue;
    }
    for (std::size_t i = 0; i < left.size() && found.size() < max_filtered_differences; ++i) {
      auto was = event_fields(*left[i], expected_world);
      auto is = event_fields(*right[i], actual_world);
      for (const auto& entry : is) was.try_emplace(entry.first);
      for (const auto& [field, value] : was) {
        if (value == is[field]) continue;
        found.push_back({.field = join_text("event.", name, ".", field),
                         .expected = value,
                         .actual = is[field]});
      }
    }
  }
  return found;
}

void FilteredComparison::require_all_found(const World& world) {
  for (const Kind* kind : world.kinds()) {
    for (const StateSpec& state : kind->states) {
      seen_fields_.insert(state.name.str());
      seen_fields_.insert(qualified(kind->name, state.name.view()));
    }
  }
  require_seen(filter_.fields, seen_fields_, "field");
  require_seen(filter_.events, seen_events_, "event");
}

}  // namespace sametick::replay
