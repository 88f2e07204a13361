#include "server/room/front.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <sametick/sim/error.hpp>

#include "protocol/replication/server_messages.hpp"
#include "sim/text/suggest.hpp"
#include "sim/text/utf8.hpp"

namespace sametick::server {
namespace {

constexpr net::Duration drop_summary_interval = std::chrono::seconds(30);
constexpr net::Duration enquiry_limit = std::chrono::seconds(10);

}  // namespace

Front::Front(const net::KeyPair& keys, net::Randomness randomness,
             const net::ListenerSettings& settings, const Log& log)
    : listener_(keys, std::move(randomness), settings),
      log_(log),
      version_log_(log, net::Rate::per_minute(1, 1)) {}

std::optional<Front::Delivery> Front::route(net::Time now, const net::Datagram& datagram,
                                            const SendDatagram& send) {
  if (const std::optional<net::ConnectionId> id = net::peek_connection_id(datagram.view())) {
    if (const auto route = routes_.find(*id); route != routes_.end())
      return Delivery{route->second, *id};
    if (const auto enquiry = enquiries_.find(*id); enquiry != enquiries_.end()) {
      net::PayloadBuffer buffer;
      net::Connection& connection = enquiry->second.connection;
      if (const auto drop =
              connection.handle_datagram(now, datagram.path, datagram.view(), buffer).drop)
        count(*drop);
      return std::nullopt;
    }
  }
  net::Datagram reply;
  net::Listener::Outcome outcome =
      listener_.handle_datagram(now, datagram.path, datagram.view(), reply);
  if (outcome.replied) send(reply);
  if (outcome.drop) count(*outcome.drop);
  if (outcome.drop == net::Drop::older_version || outcome.drop == net::Drop::newer_version) {
    version_log_.write(
        now, LogLevel::warning,
        fmt::format("a client at {} speaks protocol version {} and this server {}: upgrade the {}",
                    datagram.path.remote.text(), outcome.client_version, net::protocol_version,
                    outcome.drop == net::Drop::older_version ? "client" : "server"));
  }
  return outcome.admission ? receive(now, std::move(*outcome.admission), send) : std::nullopt;
}

std::optional<Front::Delivery> Front::receive(net::Time now, net::Admission admission,
                                              const SendDatagram& send) {
  Entrant entrant{{}, admission.identity, admission.address, std::move(admission.connection)};
  std::optional<net::CloseReason> refusal = closed_;
  try {
    entrant.request = replication::read_join_request(admission.join_request);
  } catch (const Error& error) {
    count(net::Drop::malformed);
    refusal = {net::CloseCode::protocol_error, fmt::format("the join request: {}", error.what())};
  }
  if (!refusal && entrant.request.list_rooms) {
    answer_enquiry(now, std::move(entrant), send);
    return std::nullopt;
  }
  const std::optional<RoomId> room = find_room(entrant.request);
  if (const auto problem = replication::name_problem(entrant.request.name); problem && !refusal)
    refusal = {net::CloseCode::bad_name, *problem};
  if (!room && !refusal)
    refusal = {net::CloseCode::no_such_room, unknown_room_text(entrant.request.room)};
  if (refusal) {
    refuse(now, std::move(entrant), *refusal, send);
    return std::nullopt;
  }
  const net::ConnectionId id = entrant.connection.id();
  routes_[id] = *room;
  return Delivery{*room, id, std::move(entrant)};
}

std::optional<Front::RoomId> Front::find_room(const replication::JoinRequest& request) const {
  for (const auto& [id, room] : rooms_) {
    const bool suits = (request.spectate || room.players < room.max_players) &&
                       room.needs_password == !request.password.empty();
    if (request.room.empty() ? suits : room.name == request.room) return id;
  }
  // A room that does not suit can say why, and may still hold this player's seat.
  if (request.room.empty() && !rooms_.empty()) return rooms_.begin()->first;
  return std::nullopt;
}

std::string Front::unknown_room_text(const std::string& name) const {
  std::vector<std::string> names;
  names.reserve(rooms_.size());
  for (const auto& [id, room] : rooms_) names.push_back(room.name);
  return quote(name) + suggest(name, names);
}

void Front::answer_enquiry(net::Time now, Entrant entrant, const SendDatagram& send) {
  if (enquiries_.size() >= max_enquiries) {
    refuse(now, std::move(entrant), {net::CloseCode::too_many_connections}, send);
    return;
  }
  replication::Rooms all;
  for (const auto& [id, room] : rooms_) all.rooms.push_back(room);
  entrant.connection.send_message(replication::encode(std::move(all)));
  const net::ConnectionId id = entrant.connection.id();
  enquiries_.emplace(id, Enquiry{std::move(entrant.connection), now + enquiry_limit});
}

void Front::refuse(net::Time now, Entrant entrant, net::CloseReason reason,
                   const SendDatagram& send) {
  routes_.erase(entrant.connection.id());
  net::Datagram reply;
  listener_.refuse(now, std::move(entrant.connection), std::move(reason), reply);
  send(reply);
}

void Front::release(net::ConnectionId id) {
  routes_.erase(id);
  listener_.release(id);
}

void Front::advance(net::Time now, const SendDatagram& send) {
  for (auto entry = enquiries_.begin(); entry != enquiries_.end();) {
    auto& [connection, ends_at] = entry->second;
    if (now >= ends_at) connection.close({net::CloseCode::done});
    for (net::Datagram datagram; connection.poll_datagram(now, datagram);) send(datagram);
    if (connection.finished()) listener_.release(entry->first);
    entry = connection.finished() ? enquiries_.erase(entry) : std::next(entry);
  }
  if (now >= next_summary_at_) log_drops(now);
}

net::Time Front::deadline() const {
  net::Time deadline = drops_.total() != logged_drops_.total() ? next_summary_at_ : net::never;
  for (const auto& [id, enquiry] : enquiries_)
    deadline = std::min(deadline, enquiry.connection.deadline());
  return deadline;
}

void Front::log_drops(net::Time now) {
  const std::uint64_t total = drops_.total() - logged_drops_.total();
  if (total == 0) return;
  std::string reasons;
  bool ordinary = true;
  for (std::size_t index = 0; index < net::drop_reason_count; ++index) {
    const auto drop = static_cast<net::Drop>(index);
    const std::uint64_t count = drops_[drop] - logged_drops_[drop];
    if (count == 0) continue;
    reasons += fmt::format("{}{} {}", reasons.empty() ? "" : ", ", count, net::name_of(drop));
    // Stragglers and repeats come with every join and leave.
    ordinary &= drop == net::Drop::closed || drop == net::Drop::unknown_connection ||
                drop == net::Drop::unexpected || drop == net::Drop::replayed;
  }
  log_(ordinary ? LogLevel::debug : LogLevel::warning,
       fmt::format("dropped {} datagrams: {}", total, reasons));
  logged_drops_ = drops_;
  next_summary_at_ = now + drop_summary_interval;
}

}  // namespace sametick::server
