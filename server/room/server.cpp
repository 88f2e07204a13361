#include "server/room/server.hpp"

#include <algorithm>

namespace sametick::server {

Server::Server(const net::KeyPair& keys, net::Randomness randomness,
               const net::ListenerSettings& settings, const Log& log)
    : front_(keys, std::move(randomness), settings, log) {}

void Server::add(Venue& venue) {
  front_.list_room(static_cast<Front::RoomId>(venues_.size()), venue.listing());
  venues_.push_back(&venue);
}

void Server::handle_datagram(net::Time now, const net::Datagram& datagram,
                             const SendDatagram& send) {
  std::optional<Front::Delivery> delivery = front_.route(now, datagram, send);
  if (!delivery) return;
  Venue& venue = *venues_[static_cast<std::size_t>(delivery->room)];
  if (!delivery->entrant) {
    if (const auto drop = venue.handle_datagram(now, delivery->connection, datagram))
      front_.count(*drop);
  } else if (auto refusal = venue.admit(now, *delivery->entrant)) {
    front_.refuse(now, std::move(*delivery->entrant), std::move(*refusal), send);
  }
}

void Server::advance(net::Time now, const SendDatagram& send) {
  for (std::size_t index = 0; index < venues_.size(); ++index) {
    Venue& venue = *venues_[index];
    if (now < venue.deadline()) continue;
    venue.advance(now, send);
    for (const net::ConnectionId id : venue.take_released()) front_.release(id);
    front_.list_room(static_cast<Front::RoomId>(index), venue.listing());
  }
  front_.advance(now, send);
}

net::Time Server::deadline() const {
  net::Time deadline = front_.deadline();
  for (const Venue* venue : venues_) deadline = std::min(deadline, venue->deadline());
  return deadline;
}

void Server::stop(net::Time now) {
  const net::CloseReason reason{net::CloseCode::server_stopping};
  front_.close(reason);
  for (Venue* venue : venues_) venue->close(now, reason);
}

bool Server::finished() const {
  return std::all_of(venues_.begin(), venues_.end(),
                     [](const Venue* venue) { return venue->finished(); });
}

}  // namespace sametick::server
