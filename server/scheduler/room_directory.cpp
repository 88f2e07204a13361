#include "server/scheduler/room_directory.hpp"

#include <algorithm>
#include <tuple>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"

namespace sametick::server {
namespace {

std::string origin_text(const JoiningClient& joining) { return joining.address.origin().ip_text(); }

bool has_space(const shown::Room& room, const replication::JoinRequest& request) {
  return request.spectate || room.players < room.max_players;
}

net::CloseReason guesses_used_up() {
  return {net::CloseCode::too_many_guesses, "wait 10 s before you try another password"};
}

}  // namespace

// ---- What the rooms say of themselves

void RoomDirectory::set_room_maker(RoomMaker maker, std::string password) {
  maker_ = std::move(maker);
  makers_password_ = std::move(password);
}

void RoomDirectory::add(RoomId room, shown::Room listing, std::string password) {
  ids_[listing.name] = room;
  names_.insert(listing.name);
  rooms_[room] = {std::move(listing), std::move(password)};
}

void RoomDirectory::update(RoomId room, shown::Room listing, bool hidden) {
  Entry& entry = rooms_.at(room);
  entry.listing = std::move(listing);
  entry.hidden = hidden;
}

void RoomDirectory::set_seat_holders(RoomId room, std::vector<SeatHolder> holders) {
  Entry& entry = rooms_.at(room);
  seats_.update(entry.holders, holders);
  entry.holders = std::move(holders);
}

void RoomDirectory::remove(RoomId room) {
  set_seat_holders(room, {});
  const std::string& name = rooms_.at(room).listing.name;
  ids_.erase(name);
  names_.erase(name);
  rooms_.erase(room);
}

std::optional<RoomId> RoomDirectory::find(const std::string& name) const {
  const std::optional<std::string> known = names_.find(name);
  return known ? std::optional(ids_.at(*known)) : std::nullopt;
}

std::vector<shown::Room> RoomDirectory::listings() const {
  std::vector<shown::Room> all;
  for (const auto& [id, room] : rooms_) {
    if (!room.hidden) all.push_back(room.listing);
  }
  return all;
}

std::span<const SeatHolder> RoomDirectory::Entry::seats_of(const std::string& id) const {
  const auto [first, last] = std::ranges::equal_range(holders, id, {}, &SeatHolder::id);
  return {first, last};
}

// ---- Choosing a room

RoomDirectory::Choice RoomDirectory::choose(net::Time now, JoiningClient& joining,
                                            std::size_t connections_left) {
  const std::string id = joining.identity.text();
  const net::Address origin = joining.address.origin();
  const bool address_is_full = seats_.kept_for(origin) > connections_left;
  if (address_is_full) {
    joining.over_limit = {net::CloseCode::too_many_connections,
                          "the seats that are kept for its players count too"};
  } else if (!joining.request.spectate && seats_per_key_ != 0 &&
             seats_.held_by(id) >= seats_per_key_) {
    joining.over_limit = {net::CloseCode::too_many_seats,
                          join_text("the server's seats_per_key is ", seats_per_key_)};
  }

  Choice choice =
      joining.request.room.empty() ? choose_any(now, joining) : choose_by_name(now, joining);
  const RoomId* room = std::get_if<RoomId>(&choice);
  if (room == nullptr) return choice;
  Entry& entry = rooms_.at(*room);
  // A seat that comes here from another address would be one more for this one.
  const std::span<const SeatHolder> own = entry.seats_of(id);
  if (address_is_full && std::ranges::find(own, origin, &SeatHolder::origin) == own.end())
    return *joining.over_limit;
  if (joining.request.spectate) return choice;

  // The seat counts as taken until the room says otherwise, so that a crowd is shared out.
  if (has_space(entry.listing, joining.request)) ++entry.listing.players;
  seats_.add_pending(id);
  return choice;
}

void RoomDirectory::settle(const JoiningClient& joining) {
  if (!joining.request.spectate) seats_.remove_pending(joining.identity.text());
}

RoomDirectory::Choice RoomDirectory::choose_by_name(net::Time now, const JoiningClient& joining) {
  const replication::JoinRequest& request = joining.request;
  if (const std::optional<RoomId> room = find(request.room)) return enter(now, joining, *room);
  if (maker_ && !request.spectate) return make_room(now, joining);
  return net::CloseReason{net::CloseCode::no_such_room, unknown_room_text(request.room)};
}

RoomDirectory::Choice RoomDirectory::choose_any(net::Time now, const JoiningClient& joining) {
  const replication::JoinRequest& request = joining.request;
  const std::string id = joining.identity.text();
  bool any_is_private = false;
  for (const auto& [room, entry] : rooms_) {
    any_is_private |= !entry.password.empty();
    if (entry.hidden || request.spectate || entry.seats_of(id).empty()) continue;
    std::optional<net::CloseReason> refusal =
        check_password(now, request.password, entry.password, id);
    if (!refusal) return room;
    // Whoever gives another password than that of the seat's room means another room.
    if (request.password.empty()) return std::move(*refusal);
  }

  // A password with no room's name is a guess at all the passwords there are.
  const bool is_guess = !request.password.empty() && any_is_private;
  if (is_guess && !guesses_.allows(now, origin_text(joining))) return guesses_used_up();
  const std::optional<RoomId> best = best_match(request);
  if (best && !rooms_.at(*best).hidden && has_space(rooms_.at(*best).listing, request))
    return *best;
  const bool makes_room = maker_ && !request.spectate;
  if (is_guess && !best && (!makes_room || makers_password_.empty()))
    guesses_.take(now, origin_text(joining));
  if (makes_room) return make_room(now, joining);
  // A room that does not suit can say why.
  if (best) return *best;
  if (rooms_.empty()) return net::CloseReason{net::CloseCode::no_such_room, "none is open"};
  return net::CloseReason{net::CloseCode::wrong_password,
                          request.password.empty() ? "this room needs one"
                          : any_is_private         ? ""
                                                   : "no room here has one; join without it"};
}

std::optional<RoomId> RoomDirectory::best_match(const replication::JoinRequest& request) const {
  std::optional<RoomId> best;
  std::tuple<bool, bool, bool> best_merit;
  for (const auto& [room, entry] : rooms_) {
    if (request.password.empty() != entry.password.empty()) continue;
    if (!entry.password.empty() && !net::secrets_equal(request.password, entry.password)) continue;
    const std::tuple merit(!entry.hidden, has_space(entry.listing, request),
                           entry.listing.players > 0);
    if (best && merit <= best_merit) continue;
    best = room;
    best_merit = merit;
  }
  return best;
}

RoomDirectory::Choice RoomDirectory::enter(net::Time now, const JoiningClient& joining,
                                           RoomId room) {
  const Entry& entry = rooms_.at(room);
  const std::string id = joining.identity.text();
  if (const auto refusal = check_password(now, joining.request.password, entry.password,
                                          entry.seats_of(id).empty() ? origin_text(joining) : id))
    return *refusal;
  return room;
}

RoomDirectory::Choice RoomDirectory::make_room(net::Time now, const JoiningClient& joining) {
  if (!makers_password_.empty()) {
    if (const auto refusal =
            check_password(now, joining.request.password, makers_password_, origin_text(joining)))
      return *refusal;
  }
  return joining.over_limit ? *joining.over_limit : maker_(now, joining);
}

std::optional<net::CloseReason> RoomDirectory::check_password(net::Time now,
                                                              const std::string& given,
                                                              const std::string& wanted,
                                                              const std::string& guesser) {
  using enum net::CloseCode;
  if (given.empty() && wanted.empty()) return std::nullopt;
  if (given.empty()) return {{wrong_password, "this room needs one"}};
  if (wanted.empty()) return {{wrong_password, "this room is open to all; join without one"}};
  if (!guesses_.allows(now, guesser)) return guesses_used_up();
  if (net::secrets_equal(given, wanted)) return std::nullopt;
  guesses_.take(now, guesser);
  return {{wrong_password}};
}

std::string RoomDirectory::unknown_room_text(const std::string& name) const {
  // Each comparison takes microseconds, and a stranger can ask for hundreds a second.
  constexpr std::size_t most_compared = 64;
  std::vector<std::string> names;
  for (const auto& [id, room] : rooms_) {
    if (names.size() == most_compared) break;
    names.push_back(room.listing.name);
  }
  return quote(name) + suggest(name, names);
}

}  // namespace sametick::server
