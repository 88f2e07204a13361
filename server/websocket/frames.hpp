#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "protocol/transport/bytes.hpp"

// The server's end of the framing of RFC 6455. Nothing here has a socket.

namespace sametick::websocket {

/// From section 7.4.1 of the RFC.
enum class CloseStatus : std::uint16_t {
  going_away = 1001,
  protocol_error = 1002,
  unsupported_data = 1003,
  policy_violation = 1008,
};

/// Appends one binary message, which must be shorter than 64 KiB.
void append_message(net::Bytes& frames, net::ByteView message);
void append_close(net::Bytes& frames, CloseStatus status);

/// Reads a client's frames from bytes that come in any pieces. It takes binary messages no longer
/// than a datagram, whole or in fragments, and answers pings and closes.
class FrameReader {
 public:
  enum class State : std::uint8_t {
    open,
    /// The client has sent a close.
    closed,
    /// The client has broken a rule.
    failed,
  };

  /// The message is valid only during the call.
  using OnMessage = std::function<void(net::ByteView message)>;

  FrameReader();
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  ~FrameReader();

  /// Appends to `replies` the frames that must be sent back. Once the state is not `open`, the last
  /// of them was a close, and further bytes are passed over.
  State read(net::ByteView bytes, const OnMessage& on_message, net::Bytes& replies);
  /// How many frames of any kind have begun since the last call.
  std::size_t take_frame_count();

 private:
  struct Progress;
  std::unique_ptr<Progress> progress_;
};

}  // namespace sametick::websocket
