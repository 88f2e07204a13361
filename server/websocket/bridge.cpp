#include "server/websocket/bridge.hpp"

#include <sys/epoll.h>

#include <cerrno>
#include <system_error>

#include "server/websocket/frames.hpp"
#include "server/websocket/socket.hpp"

namespace sametick::websocket {
namespace {

constexpr net::Duration sweep_interval = std::chrono::seconds(1);
/// To close with input unread resets the connection, and the client might lose the close frame.
constexpr net::Duration linger_time = std::chrono::seconds(1);
/// It holds several ticks of a client's input, and bounds what one socket costs in a batch.
constexpr std::size_t read_bytes = 4096;

net::Bytes close_frame(CloseStatus status) {
  net::Bytes frame;
  append_close(frame, status);
  return frame;
}

}  // namespace

struct Bridge::Peer {
  Peer(Descriptor descriptor, const net::Address& peer, net::Rate rate, net::Time deadline)
      : socket(std::move(descriptor)), address(peer), frame_rate(rate), expires_at(deadline) {}

  Socket socket;
  net::Address address;

  // These belong to the reading thread.
  FrameReader reader;
  net::TokenBucket frame_rate;
  net::Time expires_at;
  bool is_cut_off = false;
};

Bridge::Bridge(const Limits& limits, std::function<void()> wake)
    : limits_(limits), wake_(std::move(wake)), epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  if (!epoll_) throw std::system_error(errno, std::generic_category(), "cannot watch WebSockets");
}

Bridge::~Bridge() {
  const net::Bytes close = close_frame(CloseStatus::going_away);
  for (const auto& [number, peer] : peers_) peer->socket.finish(close);
}

// ---- Coming and going

std::optional<Rejection> Bridge::check_limits(const net::Address& peer) {
  const std::lock_guard lock(mutex_);
  return check_limits_locked(peer);
}

std::optional<Rejection> Bridge::check_limits_locked(const net::Address& peer) {
  const auto origin = sockets_by_origin_.find(peer.origin());
  const bool has_its_share = limits_.sockets_per_address != 0 && !peer.is_loopback() &&
                             origin != sockets_by_origin_.end() &&
                             origin->second >= limits_.sockets_per_address;
  if (!has_its_share && peers_.size() < limits_.sockets) return std::nullopt;
  const Rejection reason = has_its_share ? Rejection::address_limit : Rejection::total_limit;
  ++metrics_.rejections[static_cast<std::size_t>(reason)];
  return reason;
}

void Bridge::adopt(net::Time now, Descriptor socket, const net::Address& peer) {
  const auto adopted =
      std::make_shared<Peer>(std::move(socket), peer, limits_.frames, now + limits_.silence);
  {
    const std::lock_guard lock(mutex_);
    if (check_limits_locked(peer)) return;
    do {
      ++last_number_;
    } while (last_number_ == 0 || peers_.contains(last_number_));
    adopted->address.websocket = last_number_;
    epoll_event interest{.events = EPOLLIN, .data = {.u32 = last_number_}};
    if (epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, adopted->socket.descriptor(), &interest) != 0)
      return;
    peers_.emplace(last_number_, adopted);
    ++sockets_by_origin_[peer.origin()];
  }
  wake_();
}

void Bridge::cut_off(net::Time now, Peer& peer, Rejection reason, net::ByteView close) {
  epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, peer.socket.descriptor(), nullptr);
  peer.is_cut_off = true;
  peer.expires_at = now + linger_time;
  {
    const std::lock_guard lock(mutex_);
    ++metrics_.rejections[static_cast<std::size_t>(reason)];
  }
  peer.socket.finish(close);
  peer.socket.reset_on_close();
}

void Bridge::remove(Peer& peer) {
  // A worker may keep the descriptor open for a moment longer.
  if (!peer.is_cut_off) epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, peer.socket.descriptor(), nullptr);
  // This share has the socket closed after the lock is released.
  const std::shared_ptr<Peer> leaving = find(peer.address.websocket);
  const std::lock_guard lock(mutex_);
  const auto origin = sockets_by_origin_.find(leaving->address.origin());
  if (--origin->second == 0) sockets_by_origin_.erase(origin);
  peers_.erase(leaving->address.websocket);
}

net::Time Bridge::advance(net::Time now) {
  std::vector<std::shared_ptr<Peer>> all;
  {
    const std::lock_guard lock(mutex_);
    if (peers_.empty()) return net::never;
    if (now < next_sweep_at_) return next_sweep_at_;
    all.reserve(peers_.size());
    for (const auto& [number, peer] : peers_) all.push_back(peer);
  }
  for (const std::shared_ptr<Peer>& peer : all) {
    if (now < peer->expires_at) {
      peer->socket.write({});
    } else if (peer->is_cut_off) {
      remove(*peer);
    } else {
      cut_off(now, *peer, Rejection::silent, close_frame(CloseStatus::policy_violation));
    }
  }
  return next_sweep_at_ = now + sweep_interval;
}

// ---- Datagrams

std::shared_ptr<Bridge::Peer> Bridge::find(std::uint32_t number) const {
  const std::lock_guard lock(mutex_);
  const auto found = peers_.find(number);
  return found != peers_.end() ? found->second : nullptr;
}

std::size_t Bridge::receive(net::Time now,
                            const std::function<void(const net::Datagram&)>& handle) {
  std::array<epoll_event, reads_per_batch> events;
  const auto count = static_cast<std::size_t>(
      std::max(epoll_wait(epoll_.get(), events.data(), static_cast<int>(events.size()), 0), 0));
  for (const epoll_event& event : std::span(events).first(count))
    read(now, *find(event.data.u32), handle);
  return count;
}

void Bridge::read(net::Time now, Peer& peer,
                  const std::function<void(const net::Datagram&)>& handle) {
  std::array<std::uint8_t, read_bytes> buffer;
  const std::optional<net::ByteView> bytes = peer.socket.read(buffer);
  if (!bytes) return remove(peer);

  const auto deliver = [&](net::ByteView message) {
    peer.expires_at = now + limits_.silence;
    net::Datagram datagram;
    datagram.assign({peer.address}, message);
    handle(datagram);
  };
  net::Bytes replies;
  const FrameReader::State state = peer.reader.read(*bytes, std::cref(deliver), replies);
  if (state == FrameReader::State::failed) return cut_off(now, peer, Rejection::bad_frame, replies);
  if (state == FrameReader::State::closed) {
    peer.socket.finish(replies);
    return remove(peer);
  }
  for (std::size_t frames = peer.reader.take_frame_count(); frames > 0; --frames) {
    if (!peer.frame_rate.take(now))
      return cut_off(now, peer, Rejection::frame_rate, close_frame(CloseStatus::policy_violation));
  }
  if (!replies.empty()) peer.socket.write(replies);
}

void Bridge::send(MessageBatch& batch) {
  std::size_t discarded = 0;
  for (const MessageBatch::Write& write : batch.writes()) {
    const std::shared_ptr<Peer> peer = find(write.peer.websocket);
    if (peer &&
        peer->socket.write(batch.frames_of(write)) == Socket::Written::none_for_lack_of_space)
      discarded += write.datagrams;
  }
  batch.clear();
  if (discarded == 0) return;
  const std::lock_guard lock(mutex_);
  metrics_.discarded_datagrams += discarded;
}

Metrics Bridge::metrics() const {
  const std::lock_guard lock(mutex_);
  Metrics metrics = metrics_;
  metrics.open = peers_.size();
  return metrics;
}

}  // namespace sametick::websocket
