#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "protocol/replication/client_messages.hpp"
#include "protocol/transport/connection.hpp"

namespace sametick::server {

using SendDatagram = std::function<void(const net::Datagram&)>;

/// A client that has finished the handshake and asks for a place. Its name is a valid one.
struct Entrant {
  replication::JoinRequest request;
  net::Identity identity;
  net::Address address;
  net::Connection connection;
};

/// What the front sends clients to: a room that runs a match, or one that plays a recording. It
/// shares nothing with the front or with other venues, so it may run on a thread of its own.
class Venue {
 public:
  virtual ~Venue() = default;

  /// Moves the entrant's connection in, or else leaves it alone and says why.
  virtual std::optional<net::CloseReason> admit(net::Time now, Entrant& entrant) = 0;
  virtual std::optional<net::Drop> handle_datagram(net::Time now, net::ConnectionId id,
                                                   const net::Datagram& datagram) = 0;
  /// Does one frame's work if one is due. Give it the waiting datagrams before the next call.
  virtual void advance(net::Time now, const SendDatagram& send) = 0;
  virtual net::Time deadline() const = 0;
  /// The connections that it has let go of since the last call.
  virtual std::vector<net::ConnectionId> take_released() = 0;
  virtual shown::Room listing() const = 0;

  /// Stops for good and tells its clients, which takes about a second at most.
  virtual void close(net::Time now, const net::CloseReason& reason) = 0;
  /// Closed or failed, with nobody left to tell.
  virtual bool finished() const = 0;
};

}  // namespace sametick::server
