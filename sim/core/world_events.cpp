// World: events, and who they reach.
#include <algorithm>

#include "base/text/message.hpp"
#include "sim/core/simulation.hpp"
#include "sim/core/store/checks.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

/// Adds those of the seats that are in the audience to the report's recipients.
Report::Range add_recipients(Simulation& simulation, std::span<const EntityId> seats,
                             const Audience& audience, EntityId subject) {
  std::vector<EntityId>& recipients = simulation.next_report.recipients;
  const std::size_t first = recipients.size();
  if (first + seats.size() > Limits::event_recipients_per_tick)
    fail("a tick's events cannot have more than ", Limits::event_recipients_per_tick,
         " recipients");
  for (const EntityId seat : seats) {
    if (simulation.world->in_audience(seat, audience, subject)) recipients.push_back(seat);
  }
  std::sort(recipients.begin() + static_cast<std::ptrdiff_t>(first), recipients.end());
  return {first, recipients.size() - first};
}

Report::Range add_owners(Simulation& simulation, EntityId subject) {
  const World& world = *simulation.world;
  const auto seat_behind = [&](EntityId id) {
    if (!world.exists(id)) return EntityId{};
    return world.kind_index(id) == seat_kind ? id : world.seat_of(id);
  };
  std::array seats{seat_behind(subject), seat_behind(world.owner(subject))};
  if (seats[1] == seats[0]) seats[1] = {};
  return add_recipients(simulation, seats, {Audience::Who::owner}, subject);
}

/// The audience is settled at once, since by the end of the tick the subject may be gone, and a
/// player may have changed sides or given up the seat.
Report::Range settle_audience(Simulation& simulation, const Event& event) {
  using enum Audience::Who;
  const World& world = *simulation.world;
  Audience audience = event.audience;
  if (audience.who == everyone || audience.who == nobody) return {};
  if (audience.who == owner || audience.name.empty()) {
    if (!world.exists(event.subject)) return {};
    audience.name = world.team(event.subject);
    if (audience.who == owner || audience.name.empty())
      return add_owners(simulation, event.subject);
  }
  for (const auto& [settled, range] : simulation.settled_audiences) {
    if (settled == audience) return range;
  }
  const Report::Range range = add_recipients(simulation, simulation.seats, audience, {});
  simulation.settled_audiences.emplace_back(audience, range);
  return range;
}

bool is_private(const StateSpec& field) { return field.audience != Audience{}; }

std::vector<const StateSpec*> records_with_private_fields(const World& world) {
  std::vector<const StateSpec*> records;
  for (const Kind* kind : world.kinds()) {
    for (const StateSpec& state : kind->states) {
      any_spec(state, [&](const StateSpec& part) {
        if (std::ranges::any_of(part.fields, is_private)) records.push_back(&part);
        return false;
      });
    }
  }
  return records;
}

/// A record that a script has copied, or taken out of its list, is known only by its fields.
bool has_shape_of(const Value& map, const StateSpec& record) {
  std::size_t present = 0;
  for (const StateSpec& field : record.fields) {
    const bool is_there = map.index_of(field.name.str()).has_value();
    if (!is_there && field.initial.is_set()) return false;
    present += is_there ? 1 : 0;
  }
  return present == map.item_count();
}

Value without_private_fields(const Value& value, std::span<const StateSpec* const> records) {
  if (!is_structure(value)) return value;
  List items;
  value.for_each_item(
      [&](const Value& item) { items.push_back(without_private_fields(item, records)); });
  if (value.type() == Type::list) return with_items(value, std::move(items));
  for (const StateSpec* record : records) {
    if (!has_shape_of(value, *record)) continue;
    for (const StateSpec& field : record->fields) {
      const std::optional<std::size_t> index = value.index_of(field.name.str());
      if (index && is_private(field)) items[*index] = {};
    }
  }
  return with_items(value, std::move(items));
}

}  // namespace

void World::emit(Event event) {
  std::vector<Event>& events = simulation_->next_report.events;
  if (events.size() >= Limits::events_per_tick)
    fail("a tick cannot have more than ", Limits::events_per_tick, " events");
  if (event.fields.size() > Limits::arguments)
    fail("an event cannot have more than ", Limits::arguments, " fields");
  check_argument(event.name);
  for (Field& field : event.fields) {
    check_argument(field.name);
    check_argument(field.value);
    if (is_structure(field.value))
      field.value = without_private_fields(field.value, records_with_private_fields(*this));
  }
  simulation_->catalog->check_audience(event.audience);
  simulation_->next_report.recipient_ranges.push_back(settle_audience(*simulation_, event));
  if (simulation_->observer != nullptr) simulation_->observer->emitted(event);
  events.push_back(std::move(event));
}

}  // namespace sametick
