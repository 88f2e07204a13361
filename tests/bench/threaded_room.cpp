#include "tests/bench/threaded_room.hpp"

#include <fmt/format.h>

#include "base/text/message.hpp"
#include "tests/bench/measure.hpp"

namespace sametick::bench {

ThreadedRoom::ThreadedRoom(Match match, std::size_t threads, server::RoomHooks hooks)
    : room_({}, std::move(match), {}, {}, std::move(hooks)),
      pool_(threads, threads, {socket_}, [this] { turn_done_.release(); }) {
  job_.run = [this](const server::Worker& worker) {
    room_.receive(inbox_, {}, worker, drops_);
    room_.advance(room_.deadline(), worker);
    return net::Time{};
  };
  // So many clients share a socket that no tick's snapshots overflow it.
  constexpr std::size_t clients_per_socket = 32;
  const std::size_t players = room_.match().setup().max_players;
  while (sinks_.size() < players) {
    sockets_.push_back(net::UdpSocket::listen(loopback()));
    for (std::size_t i = 0; i < clients_per_socket && sinks_.size() < players; ++i) join();
    if (sockets_.size() % 2 == 0) tick();
  }
}

double ThreadedRoom::tick() {
  const net::Time now = room_.deadline();
  inbox_.clear();
  net::Datagram datagram;
  for (auto& [connection, client, address] : sinks_) {
    if (connection.ending()) fail("a client was dropped");
    if (!client.write_input(now, connection, datagram) && !connection.poll_datagram(now, datagram))
      continue;
    datagram.path = {address};
    inbox_.push(now, connection.id(), datagram);
  }

  const Stopwatch turn;
  pool_.submit({&job_});
  if (pool_.set_alarm(net::never) == net::never) turn_done_.acquire();
  const double took_ns = 1e9 * turn.seconds();
  std::vector<server::Job*> done;
  pool_.take_done(done);
  if (done.empty() || drops_.total() != 0 || room_.halted()) fail("the room's turn went wrong");

  for (const net::UdpSocket& socket : sockets_) {
    socket.drain(batch_, SIZE_MAX, [&](const net::Datagram& sent) {
      Sink& sink = sinks_.at(static_cast<std::size_t>(*net::peek_connection_id(sent.view())));
      sink.client.take(sink.connection,
                       sink.connection.handle_datagram(now, sent.path, sent.view(), buffer_));
    });
  }
  return took_ns;
}

std::uint64_t ThreadedRoom::snapshots() const {
  std::uint64_t sum = 0;
  for (const Sink& sink : sinks_) sum += sink.client.snapshots();
  return sum;
}

void ThreadedRoom::join() {
  const net::Time now = std::max(room_.deadline(), net::Time{});
  const auto id = static_cast<net::ConnectionId>(sinks_.size());
  const net::Secret up(randomness_);
  const net::Secret down(randomness_);
  const net::Address address = sockets_.back().local_address();
  server::JoiningClient joining{{.name = fmt::format("player {}", sinks_.size())},
                                {randomness_.bytes<sizeof(net::Identity::bytes)>()},
                                address,
                                {now, {net::Role::server, id, {down, up}}, {address}}};
  if (room_.admit(now, joining)) fail("a client was refused");
  sinks_.push_back({{now, {net::Role::client, id, {up, down}}, {socket_.local_address()}},
                    LoadClient(sinks_.size()),
                    address});
}

}  // namespace sametick::bench
