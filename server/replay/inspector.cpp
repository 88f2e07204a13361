#include "server/replay/inspector.hpp"

#include <algorithm>

#include "base/text/utf8.hpp"
#include "sim/core/world_observer.hpp"

namespace sametick::server {
namespace {

/// While more than this waits for a viewer, it skips ticks.
constexpr std::size_t inspection_backlog_bytes = 16 * 1024;
constexpr std::size_t most_value_characters = 2000;
constexpr Fixed picking_radius = 3;

/// The fields in words, by name.
std::map<std::string, std::string> worded_fields(const World& world, EntityId id,
                                                 replay::Wording& wording,
                                                 WorldProbe::Usual usual) {
  std::vector<SavedField> fields;
  if (world.exists(id)) WorldProbe::read_fields(world, id, {}, usual, fields);
  wording.learn(world, id);
  std::map<std::string, std::string> texts;
  for (const SavedField& field : fields) {
    wording.learn_within(world, field.value);
    texts[field.name] = first_characters(wording.value(field.value, field.name, world.tick()),
                                         most_value_characters);
  }
  return texts;
}

}  // namespace

EntityId Inspector::neighbour(EntityId id, int way) const {
  const std::vector<EntityId> ids = world_.entities();
  if (way > 0) {
    const auto next = id ? std::ranges::upper_bound(ids, id) : ids.begin();
    return next != ids.end() ? *next : ids.front();
  }
  const auto same = id ? std::ranges::lower_bound(ids, id) : ids.end();
  return same != ids.begin() ? same[-1] : ids.back();
}

void Inspector::take(net::ConnectionId viewer, const shown::InspectRequest& request) {
  using enum shown::InspectRequest::Action;
  Viewer& picked = viewers_[viewer];
  picked.tick.reset();
  switch (request.action) {
    case close: picked.entity = {}; break;
    case entity: picked.entity = request.entity; break;
    case place:
      picked.entity = world_.nearest(world_.map().clamp(request.place), picking_radius);
      break;
    case next: picked.entity = neighbour(picked.entity, 1); break;
    case previous: picked.entity = neighbour(picked.entity, -1); break;
  }
}

shown::Inspection Inspector::inspect(EntityId id) const {
  using Usual = WorldProbe::Usual;
  if (!id) return {};
  replay::Wording wording = wording_;
  const bool exists = world_.exists(id);
  const bool existed = recorded_ != nullptr && recorded_->exists(id);
  auto before = existed ? worded_fields(*recorded_, id, wording, Usual::included)
                        : std::map<std::string, std::string>();
  const auto unusual = worded_fields(world_, id, wording, Usual::left_out);
  auto now = worded_fields(world_, id, wording, Usual::included);
  shown::Inspection inspection{id, wording.entity(id)};
  if (!exists || (recorded_ != nullptr && !existed))
    inspection.fields.push_back({"exists", exists ? "true" : "false",
                                 exists == existed ? ""
                                 : exists          ? "false"
                                                   : "true"});
  if (!exists) return inspection;

  const Kind& kind = world_.kind(id);
  if (world_.kind_index(id) > replication::seat_kind_index)
    inspection.position = world_.position(id);
  for (const auto& [name, text] : before) now.try_emplace(name, wording.value({}, name));
  // What differs comes first, then the game's own states, and last the engine's fields.
  std::multimap<int, shown::Inspection::Field> ranked;
  for (const auto& [name, text] : now) {
    const std::string& old = before.try_emplace(name, wording.value({}, name)).first->second;
    const bool differs = existed && old != text;
    if (!differs && (!unusual.contains(name) || replay::is_bookkeeping(name))) continue;
    const bool is_state = name.size() <= Name::max_bytes && world_.has(id, name);
    const bool is_plain = name.find('.') == std::string::npos || name.starts_with("timer.");
    ranked.emplace(differs    ? 0
                   : is_state ? 1
                   : is_plain ? 2
                              : 3,
                   shown::Inspection::Field{replay::Wording::field(name, kind.name), text,
                                            differs ? old : ""});
  }
  for (auto& [rank, field] : ranked) inspection.fields.push_back(std::move(field));
  return inspection;
}

void Inspector::send(RoomClients& clients) {
  std::erase_if(viewers_, [&](const auto& each) { return clients.find(each.first) == nullptr; });
  for (auto& [id, viewer] : viewers_) {
    net::Connection& connection = clients.find(id)->connection;
    if (viewer.tick == world_.tick() || connection.queued_bytes() > inspection_backlog_bytes)
      continue;
    viewer.tick = world_.tick();
    shown::Inspection now = inspect(viewer.entity);
    if (now == viewer.sent) continue;
    connection.send_message(replication::encode(now));
    viewer.sent = std::move(now);
  }
}

}  // namespace sametick::server
