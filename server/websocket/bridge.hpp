#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "base/files/descriptor.hpp"
#include "protocol/transport/rate_limiter.hpp"
#include "server/websocket/message_batch.hpp"
#include "server/websocket/metrics.hpp"

namespace sametick::websocket {

struct Limits {
  std::size_t sockets = 8192;
  /// For one `Address::origin` other than loopback. Zero means no limit.
  std::size_t sockets_per_address = 64;
  /// A client sends a frame or two for each tick. The burst is for all that TCP has held back while
  /// a link was down.
  net::Rate frames = net::Rate::per_second(1000, 4000);
  /// The longest wait for a whole message. It is well past the transport's own timeout, so that
  /// only a socket that carries no connection meets it.
  net::Duration silence = std::chrono::seconds(30);
};

/// Makes many WebSockets look like one datagram socket: each binary message is one datagram, and
/// `Address::websocket` says whose it is. It never blocks, has no thread, and reads no clock.
///
/// `receive` and `advance` belong to the thread that reads the UDP socket, which can so drain both
/// in one wake-up. Any thread may call the rest, so workers send without a hand-over.
class Bridge {
 public:
  static constexpr std::size_t reads_per_batch = 64;

  /// `wake` asks for a call of `advance`, from the thread that adopts a socket. Throws
  /// std::system_error if the process has no descriptor left.
  Bridge(const Limits& limits, std::function<void()> wake);
  Bridge(const Bridge&) = delete;
  Bridge& operator=(const Bridge&) = delete;
  /// Tells each client that the server is going away.
  ~Bridge();

  /// The limit that one more socket from this address would pass, which then counts as a rejection.
  std::optional<Rejection> check_limits(const net::Address& peer);
  /// Takes over a socket whose handshake is done. It closes one that would pass a limit.
  void adopt(net::Time now, Descriptor socket, const net::Address& peer);

  /// It is readable while any socket is.
  int descriptor() const { return epoll_.get(); }
  /// Reads a few kilobytes from each of up to `reads_per_batch` sockets, and returns from how many.
  /// Sockets take turns, so one that floods holds up no other.
  std::size_t receive(net::Time now, const std::function<void(const net::Datagram&)>& handle);
  /// Closes the sockets whose time is up, and returns when to call it again.
  net::Time advance(net::Time now);

  /// Clears the batch. What a socket has no space for is lost, as is what has no socket any more.
  void send(MessageBatch& batch);

  Metrics metrics() const;

 private:
  struct Peer;

  std::optional<Rejection> check_limits_locked(const net::Address& peer);
  std::shared_ptr<Peer> find(std::uint32_t number) const;
  void read(net::Time now, Peer& peer, const std::function<void(const net::Datagram&)>& handle);
  /// Sends the close, stops reading, and leaves the client a moment to get it.
  void cut_off(net::Time now, Peer& peer, Rejection reason, net::ByteView close);
  void remove(Peer& peer);

  const Limits limits_;
  std::function<void()> wake_;
  Descriptor epoll_;
  net::Time next_sweep_at_{};

  /// Guards what follows, and is never held while a socket is read or written.
  mutable std::mutex mutex_;
  std::unordered_map<std::uint32_t, std::shared_ptr<Peer>> peers_;
  std::map<net::Address, std::size_t> sockets_by_origin_;
  std::uint32_t last_number_ = 0;
  Metrics metrics_;
};

}  // namespace sametick::websocket
