#include <cmath>

#include "base/names/look_alike.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/admin/routes.hpp"
#include "server/scheduler/request_error.hpp"

namespace sametick::server::routes {
namespace {

constexpr std::size_t max_field_characters = 200;

struct Present {
  std::string room;
  Occupant occupant;
};

/// Lists who is in one room, or in all if none is named.
std::vector<Present> list_present(const Call& call, const std::string& room) {
  std::map<std::string, std::vector<Occupant>> rooms;
  if (room.empty()) {
    rooms = call.server.proxy.occupants();
  } else {
    const auto found = std::make_shared<decltype(rooms)>();
    call.server.proxy.run_in_room(room, [found](LiveRoom& live) {
      (*found)[live.status().listing.name] = live.room().occupants();
    });
    rooms = *found;
  }
  std::vector<Present> all;
  for (auto& [name, occupants] : rooms)
    for (Occupant& occupant : occupants) all.push_back({name, std::move(occupant)});
  return all;
}

Json player_json(const Present& present) {
  constexpr std::array roles{"player", "away", "bot", "spectator"};
  const Occupant& occupant = present.occupant;
  const auto if_connected = [&](const Json& value) { return occupant.address ? value : Json(); };
  const net::Address address = occupant.address.value_or(net::Address{});
  return {{"room", present.room},
          {"name", occupant.name},
          {"role", roles.at(static_cast<std::size_t>(occupant.role))},
          {"id", occupant.id.empty() ? Json() : Json(occupant.id)},
          {"address", if_connected(address.text())},
          {"transport", if_connected(address.websocket != 0 ? "websocket" : "udp")},
          {"round_trip_ms",
           if_connected(occupant.connection.round_trip / std::chrono::milliseconds(1))},
          {"loss", if_connected(std::round(occupant.connection.loss * 1000) / 1000)}};
}

/// Where the one person is whom the field `player` means, by id or else by name. Empty for nobody.
std::vector<Present> find_person(const Call& call) {
  const std::string wanted = call.body.text("player", max_field_characters);
  const std::string id = BanList::target_of(wanted);
  std::vector<Present> found = list_present(call, call.body.text("room", max_field_characters, ""));
  // Anyone can take another's id, or an address, for a name.
  std::erase_if(found, [&](const Present& present) {
    const Occupant& occupant = present.occupant;
    return occupant.id.empty() ||
           (id.empty() ? !look_alike(occupant.name, wanted) : occupant.id != id);
  });
  const auto is_exact = [&](const Present& present) { return present.occupant.name == wanted; };
  if (id.empty() && std::ranges::any_of(found, is_exact))
    std::erase_if(found, std::not_fn(is_exact));
  for (const Present& present : found) {
    if (present.occupant.id != found.front().occupant.id)
      throw RequestError(
          RequestError::Kind::conflict,
          join_text("several people are named ", quote(wanted), "; give an id or a room"));
  }
  return found;
}

[[noreturn]] void refuse_nobody(const Call& call) {
  throw RequestError(
      RequestError::Kind::not_found,
      "nobody here has the name or id " + quote(call.body.text("player", max_field_characters)));
}

void enforce_bans(const Call& call) {
  // The list is read on the scheduler's thread, so that of two changes the later one holds.
  call.server.proxy.tell(
      [&bans = call.server.bans](RoomScheduler& scheduler) { scheduler.set_bans(bans.targets()); });
}

}  // namespace

Json list_players(const Call& call) {
  Json list = Json::array();
  for (const Present& present : list_present(call, call.subject))
    list.push_back(player_json(present));
  return {{"players", list}};
}

Json kick(const Call& call) {
  const net::CloseReason reason{net::CloseCode::kicked,
                                call.body.text("reason", max_field_characters, "")};
  Json list = Json::array();
  for (const Present& present : find_person(call)) {
    call.server.proxy.run_in_room(present.room, [reason, id = present.occupant.id](LiveRoom& room) {
      room.room().kick(net::Identity::from_text(id), reason);
    });
    list.push_back(player_json(present));
  }
  if (list.empty()) refuse_nobody(call);
  return {{"players", list}};
}

Json list_bans(const Call& call) {
  Json list = Json::array();
  for (const auto& [target, note] : call.server.bans.notes())
    list.push_back({{"target", target}, {"note", note}});
  return {{"bans", list}};
}

Json ban(const Call& call) {
  std::string note = call.body.text("reason", max_field_characters, "");
  const bool by_address = call.body.truth("by_address");
  std::vector<std::string> targets;
  const std::vector<Present> found = find_person(call);
  for (const Present& present : found) {
    targets.push_back(present.occupant.id);
    if (by_address && present.occupant.address)
      targets.push_back(present.occupant.address->origin().ip_text());
  }
  if (!found.empty()) {
    note = join_text(found.front().occupant.name, note.empty() ? "" : ": ", note);
  } else {
    targets.push_back(BanList::target_of(call.body.text("player", max_field_characters)));
    if (targets.back().empty()) refuse_nobody(call);
  }
  call.server.bans.add(targets, note);
  enforce_bans(call);
  Json list = Json::array();
  for (const std::string& target : std::set(targets.begin(), targets.end()))
    list.push_back({{"target", target}, {"note", note}});
  return {{"bans", list}};
}

Json lift_ban(const Call& call) {
  if (!call.server.bans.lift(BanList::target_of(call.subject)))
    throw RequestError(RequestError::Kind::not_found, quote(call.subject) + " is not banned");
  enforce_bans(call);
  return Json::object();
}

}  // namespace sametick::server::routes
