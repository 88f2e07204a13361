#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "base/files/descriptor.hpp"
#include "protocol/transport/bytes.hpp"

namespace sametick::websocket {

/// A TCP connection that never blocks, and that discards whole frames instead of queueing them, as
/// a full router would. One thread reads it, and any may write.
class Socket {
 public:
  /// Past this many bytes that TCP has not begun to send, frames are discarded. It is a second of
  /// traffic at the transport's lowest rate, and more than the snapshots of one tick.
  static constexpr int max_unsent_bytes = 8 * 1024;
  /// This also bounds what has been sent and not acknowledged. It lets 1 MB/s cross a path whose
  /// round trip takes 128 ms.
  static constexpr int send_buffer_bytes = 128 * 1024;

  explicit Socket(Descriptor descriptor);

  int descriptor() const { return descriptor_.get(); }

  /// Fills the start of the buffer with what waits, and returns that part. Gives nothing once the
  /// connection has ended.
  std::optional<net::ByteView> read(std::span<std::uint8_t> buffer) const;

  enum class Written : std::uint8_t { all, none_for_lack_of_space, none_since_ended };
  /// Takes all of the frames or none. What the system leaves of them goes first in the next write,
  /// which may be an empty one.
  Written write(net::ByteView frames);
  /// Writes the last frames, if there is space for them, and ends this direction.
  void finish(net::ByteView frames);
  /// Has the system forget what is unsent when the socket closes, instead of trying on for minutes.
  void reset_on_close() const;

 private:
  Written write_locked(net::ByteView frames);
  /// Returns how many bytes the system took.
  std::size_t send_some(net::ByteView bytes);

  Descriptor descriptor_;
  std::mutex writing_;
  net::Bytes remainder_;
  bool has_ended_ = false;
};

}  // namespace sametick::websocket
