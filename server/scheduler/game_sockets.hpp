#pragma once

#include "protocol/udp/socket.hpp"
#include "server/websocket/bridge.hpp"

namespace sametick::server {

/// What carries a server's datagrams.
struct GameSockets {
  const net::UdpSocket& udp;
  /// It is null if browsers are not served.
  websocket::Bridge* bridge = nullptr;
};

/// Gathers datagrams, and sends each in the way that its peer came. Each thread has its own.
class OutgoingDatagrams {
 public:
  explicit OutgoingDatagrams(GameSockets sockets) : udp_(sockets.udp), bridge_(sockets.bridge) {}

  void add(const net::Datagram& datagram) {
    if (datagram.path.remote.websocket == 0) return udp_.add(datagram);
    messages_.add(datagram);
    if (messages_.datagrams() >= net::datagrams_per_batch) bridge_->send(messages_);
  }

  void flush() {
    udp_.flush();
    if (messages_.datagrams() > 0) bridge_->send(messages_);
  }

 private:
  net::SendBatch udp_;
  websocket::Bridge* bridge_;
  websocket::MessageBatch messages_;
};

}  // namespace sametick::server
