#pragma once

#include <vector>

#include "protocol/udp/event_loop.hpp"
#include "server/scheduler/game_sockets.hpp"
#include "server/scheduler/room_scheduler.hpp"

namespace sametick::server {

/// Runs a RoomScheduler on the game's sockets and the real clock.
///
/// Quiet sockets wake it for each datagram. Busy ones are drained from a timer instead, which takes
/// half the processor time.
class SocketService {
 public:
  /// The arguments must outlive this. It stops the loop once the scheduler has finished.
  SocketService(net::EventLoop& loop, GameSockets sockets, RoomScheduler& scheduler);

  /// Call it after a call to the scheduler or the bridge that may have brought a deadline forward.
  void wake() { timer_.set(net::Time{}); }

 private:
  void turn();
  /// Reads a batch from each kind of socket, and returns whether more may wait.
  bool receive(net::Time now);
  void watch_sockets(bool watch);

  net::EventLoop& loop_;
  GameSockets sockets_;
  RoomScheduler& scheduler_;
  std::vector<net::Datagram> received_;
  OutgoingDatagrams outgoing_;
  net::SendDatagram send_;
  net::Timer timer_;
  net::EventLoop::Subscription readable_;
  net::EventLoop::Subscription bridge_readable_;
  net::Duration drain_interval_;
  net::Time counted_from_;
  std::size_t datagrams_counted_ = 0;
};

}  // namespace sametick::server
