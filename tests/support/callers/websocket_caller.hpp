#pragma once

#include <optional>

#include "tests/support/callers/tcp_caller.hpp"

// A client's end of RFC 6455. It shares no code with the server, and can break the rules.

namespace sametick::testing {

struct WebSocketFrame {
  // The first bytes of frames that are whole.
  static constexpr std::uint8_t text = 0x81;
  static constexpr std::uint8_t binary = 0x82;
  static constexpr std::uint8_t close = 0x88;
  static constexpr std::uint8_t ping = 0x89;
  static constexpr std::uint8_t pong = 0x8a;

  static WebSocketFrame closing(std::uint16_t status);
  /// Takes a server's frame off the front of the bytes, if a whole one is there.
  static std::optional<WebSocketFrame> take(std::string& bytes);

  /// As a client sends it.
  std::string masked() const;

  friend bool operator==(const WebSocketFrame&, const WebSocketFrame&) = default;

  std::uint8_t first_byte = binary;
  std::string payload;
};

/// A request for `/play` on the host `game.example`. Each further header must end its own line.
std::string websocket_request(std::string_view more_headers = {});

class WebSocketCaller {
 public:
  /// For a connection that needs no handshake.
  explicit WebSocketCaller(TcpCaller connection) : tcp(std::move(connection)) {}
  /// Sends `websocket_request`, and waits for the head of the reply.
  explicit WebSocketCaller(std::uint16_t port, std::string_view more_headers = {});

  const std::string& reply_head() const { return reply_head_; }

  bool send(std::string_view message) const {
    return tcp.send(WebSocketFrame{.payload = std::string(message)}.masked());
  }
  /// Gives a frame if one has come.
  std::optional<WebSocketFrame> poll();
  /// Waits for a frame, and gives none at the connection's end.
  std::optional<WebSocketFrame> next();

  TcpCaller tcp;

 private:
  /// Waits for some bytes, and returns false at the end.
  bool read_more();

  std::string reply_head_;
  std::string unread_;
};

}  // namespace sametick::testing
