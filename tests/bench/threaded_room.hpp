#pragma once

#include <deque>
#include <semaphore>

#include "server/room/room.hpp"
#include "server/scheduler/worker_pool.hpp"
#include "tests/bench/load_client.hpp"

namespace sametick::bench {

/// One full room on the server's own worker pool. Its clients run between its turns, on the room's
/// virtual time, so that they take no core from it.
class ThreadedRoom {
 public:
  ThreadedRoom(Match match, std::size_t threads, server::RoomHooks hooks = {});

  /// Gives the wall time of the room's turn.
  double tick();

  std::uint64_t snapshots() const;
  const World& world() const { return room_.match().world(); }

 private:
  struct Sink {
    net::Connection connection;
    LoadClient client;
    net::Address address;
  };

  static net::Endpoint loopback() { return net::Endpoint::parse("127.0.0.1:0"); }

  void join();

  net::Randomness randomness_ = net::Randomness::seeded(1);
  net::UdpSocket socket_ = net::UdpSocket::listen(loopback());
  std::vector<net::UdpSocket> sockets_;
  std::deque<Sink> sinks_;
  std::vector<net::Datagram> batch_{net::datagrams_per_batch};
  net::PayloadBuffer buffer_;
  server::Room room_;
  server::DatagramQueue inbox_;
  net::DropCounts drops_;
  server::Job job_;
  std::binary_semaphore turn_done_{0};
  server::WorkerPool pool_;
};

}  // namespace sametick::bench
