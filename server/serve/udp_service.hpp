#pragma once

#include <vector>

#include "protocol/transport/keys.hpp"
#include "protocol/udp/event_loop.hpp"
#include "protocol/udp/socket.hpp"
#include "server/room/venue.hpp"

namespace sametick::server {

/// Runs a Server or a Hall on a socket and the real clock.
///
/// A quiet socket wakes it for each datagram. A busy one is drained from a timer instead, which
/// takes half the processor time.
class UdpService {
 public:
  /// All three must outlive this. It stops the loop once the server has finished.
  template <typename Served>
  UdpService(net::EventLoop& loop, const net::UdpSocket& socket, Served& server)
      : UdpService(
            loop, socket,
            [this, &server](net::Time now, const net::Datagram& datagram) {
              server.handle_datagram(now, datagram, send_);
            },
            [this, &server](net::Time now) {
              server.advance(now, send_);
              if (server.finished()) loop_.stop();
              return server.deadline();
            }) {}

  /// After a call to the server or a room that may have brought its deadline forward.
  void wake() { timer_.set(net::Time{}); }

 private:
  using Receive = std::function<void(net::Time now, const net::Datagram& datagram)>;
  /// Gives the next deadline.
  using Advance = std::function<net::Time(net::Time now)>;

  UdpService(net::EventLoop& loop, const net::UdpSocket& socket, Receive receive, Advance advance);
  void turn();
  void watch_socket(bool watch);

  net::EventLoop& loop_;
  const net::UdpSocket& socket_;
  Receive receive_;
  Advance advance_;
  std::vector<net::Datagram> received_;
  net::SendBatch outgoing_;
  SendDatagram send_;
  net::Timer timer_;
  net::EventLoop::Subscription readable_;
  net::Duration drain_interval_;
  net::Time counted_from_;
  std::size_t datagrams_counted_ = 0;
};

/// Asks a server to stop on SIGINT and SIGTERM and, if wanted, when standard input ends: a parent
/// that holds a pipe to it then cannot be outlived.
class StopRequests {
 public:
  StopRequests(net::EventLoop& loop, bool with_stdin,
               const std::function<void(const std::string& why)>& stop);

 private:
  net::EventLoop::Subscription signals_;
  net::EventLoop::Subscription stdin_;
};

/// UdpSocket::listen, for which a port that is taken is a failure (status 1) and not bad usage.
net::UdpSocket listen_or_fail(const net::Endpoint& endpoint);

/// One line of JSON on standard output, for a program that has started a server on port 0:
/// `{"address":"127.0.0.1:4747","port":4747,"key":"..."}`. The address is one to connect to from
/// this machine. With an HTTP interface, `http` is its address.
void print_ready_line(const net::UdpSocket& socket, const net::PublicKey& key,
                      const std::string& http = {});

}  // namespace sametick::server
