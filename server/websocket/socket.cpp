#include "server/websocket/socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>

namespace sametick::websocket {
namespace {

template <typename Value>
void set_socket_option(int descriptor, int level, int name, const Value& value) {
  setsockopt(descriptor, level, name, &value, sizeof value);
}

bool may_work_later(int error) { return error == EAGAIN || error == EINTR || error == ENOBUFS; }

}  // namespace

Socket::Socket(Descriptor descriptor) : descriptor_(std::move(descriptor)) {
  set_socket_option(descriptor_.get(), IPPROTO_TCP, TCP_NODELAY, 1);
  set_socket_option(descriptor_.get(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, max_unsent_bytes);
  set_socket_option(descriptor_.get(), SOL_SOCKET, SO_SNDBUF, send_buffer_bytes);
}

std::optional<net::ByteView> Socket::read(std::span<std::uint8_t> buffer) const {
  const ssize_t count = recv(descriptor(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (count > 0) return buffer.first(static_cast<std::size_t>(count));
  if (count < 0 && may_work_later(errno)) return net::ByteView();
  return std::nullopt;
}

Socket::Written Socket::write(net::ByteView frames) {
  const std::lock_guard lock(writing_);
  return write_locked(frames);
}

void Socket::finish(net::ByteView frames) {
  const std::lock_guard lock(writing_);
  write_locked(frames);
  has_ended_ = true;
  shutdown(descriptor(), SHUT_WR);
}

void Socket::reset_on_close() const {
  set_socket_option(descriptor(), SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
}

Socket::Written Socket::write_locked(net::ByteView frames) {
  const auto sent_before = static_cast<std::ptrdiff_t>(send_some(remainder_));
  remainder_.erase(remainder_.begin(), remainder_.begin() + sent_before);
  const std::size_t sent = remainder_.empty() ? send_some(frames) : 0;
  if (has_ended_) return Written::none_since_ended;
  if (sent == 0 && !frames.empty()) return Written::none_for_lack_of_space;
  const net::ByteView rest = frames.subspan(sent);
  remainder_.insert(remainder_.end(), rest.begin(), rest.end());
  return Written::all;
}

std::size_t Socket::send_some(net::ByteView bytes) {
  if (bytes.empty() || has_ended_) return 0;
  // Linux checks TCP_NOTSENT_LOWAT only when it starts a new buffer, and one buffer can grow to 64
  // KiB. MSG_EOR makes each write start one.
  const ssize_t count =
      send(descriptor(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL | MSG_EOR);
  if (count >= 0) return static_cast<std::size_t>(count);
  has_ended_ = !may_work_later(errno);
  return 0;
}

}  // namespace sametick::websocket
