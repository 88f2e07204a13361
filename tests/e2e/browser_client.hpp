#pragma once

#include <sametick/client/driver.hpp>

#include "tests/support/callers/websocket_caller.hpp"

namespace sametick::testing {

/// The client library on a WebSocket, as the page runs it. It works whenever the driver runs.
class BrowserClient {
 public:
  BrowserClient(client::Driver& driver, std::uint16_t port, const client::Options& options,
                std::string_view more_headers = {});

  bool plays() const { return client.status().state == client::State::playing; }

  WebSocketCaller socket;
  client::Client client;
  /// Without this it still sends, but takes nothing off its socket.
  bool reads = true;
  /// The close that the server has sent.
  std::optional<WebSocketFrame> close;

 private:
  void exchange();

  client::Driver::Subscription timer_;
};

}  // namespace sametick::testing
