#pragma once

#include <vector>

#include "server/room/front.hpp"

namespace sametick::server {

/// A front and its rooms, all on one thread: datagrams and the time go in, and datagrams and the
/// next deadline come out.
class Server {
 public:
  Server(const net::KeyPair& keys, net::Randomness randomness,
         const net::ListenerSettings& settings = {}, const Log& log = log_nothing);

  /// The venue must outlive this.
  void add(Venue& venue);

  void handle_datagram(net::Time now, const net::Datagram& datagram, const SendDatagram& send);
  /// Gives each room that is due one frame. Hand over the waiting datagrams before the next call.
  void advance(net::Time now, const SendDatagram& send);
  net::Time deadline() const;

  /// Closes every room, and tells their clients that the server is stopping.
  void stop(net::Time now);
  /// Every room has ended, and has nobody left to tell.
  bool finished() const;

  Front& front() { return front_; }

 private:
  Front front_;
  /// By Front::RoomId.
  std::vector<Venue*> venues_;
};

}  // namespace sametick::server
