#pragma once

#include "server/config/configuration.hpp"
#include "server/scheduler/game_sockets.hpp"
#include "server/web/site.hpp"

namespace sametick::server {

/// Where players reach a server: its UDP socket and, for browsers, its TCP listener.
class GamePort {
 public:
  /// Binds the UDP port, or throws std::runtime_error. `wake` is that of websocket::Bridge.
  GamePort(const net::Endpoint& listen, const config::WebSettings& web,
           std::size_t connections_per_address, Log log, std::function<void()> wake);

  /// Begins to serve browsers, if that is wanted. Where it cannot, it warns and returns.
  void open_web();

  const net::UdpSocket& udp() const { return udp_; }
  GameSockets sockets() { return {udp_, bridge_ ? &*bridge_ : nullptr}; }
  /// Where this machine reaches the listener, if there is one.
  std::optional<net::Endpoint> web_address() const;
  websocket::Metrics websocket_metrics() const;
  /// The verb says what a visitor can do there.
  void log_link(std::string_view verb) const;

 private:
  /// Returns why it could not, or else nothing.
  std::optional<std::string> bind_web();
  bool is_on_every_address() const;

  Log log_;
  std::optional<net::Endpoint> given_address_;
  net::UdpSocket udp_;
  http::Limits http_limits_;
  std::optional<websocket::Bridge> bridge_;
  std::optional<web::Site> site_;
  /// It comes last, so that its thread ends first.
  std::optional<http::Server> listener_;
};

}  // namespace sametick::server
