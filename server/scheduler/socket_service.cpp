#include "server/scheduler/socket_service.hpp"

#include <algorithm>

namespace sametick::server {
namespace {

/// A flood may take this long at a stretch, and never delays a tick by much more.
constexpr net::Duration max_drain_time = std::chrono::milliseconds(5);
constexpr net::Duration counting_period = std::chrono::milliseconds(100);
/// A socket that gets this many in a counting period is busy: waking for each would then cost
/// several times as many wake-ups as the timer does.
constexpr std::size_t busy_datagrams = 50;
// A small receive buffer overflows unless it is drained often.
constexpr std::size_t roomy_buffer_bytes = 2 * 1024 * 1024;
constexpr net::Duration roomy_drain_interval = std::chrono::milliseconds(8);
constexpr net::Duration tight_drain_interval = std::chrono::milliseconds(3);

}  // namespace

SocketService::SocketService(net::EventLoop& loop, GameSockets sockets, RoomScheduler& scheduler)
    : loop_(loop),
      sockets_(sockets),
      scheduler_(scheduler),
      received_(net::datagrams_per_batch),
      outgoing_(sockets),
      send_([this](const net::Datagram& datagram) { outgoing_.add(datagram); }),
      timer_(loop, [this] { turn(); }),
      drain_interval_(sockets.udp.receive_buffer_bytes() >= roomy_buffer_bytes
                          ? roomy_drain_interval
                          : tight_drain_interval),
      counted_from_(net::EventLoop::now()) {
  watch_sockets(true);
  wake();
}

void SocketService::turn() {
  const net::Time start = net::EventLoop::now();
  net::Time now = start;
  bool more = true;
  while (more && now - start < max_drain_time) {
    more = receive(now);
    now = net::EventLoop::now();
  }
  scheduler_.advance(now, send_);
  if (scheduler_.finished()) loop_.stop();
  net::Time deadline = scheduler_.deadline();
  outgoing_.flush();
  if (sockets_.bridge != nullptr) deadline = std::min(deadline, sockets_.bridge->advance(now));

  if (now - counted_from_ >= counting_period) {
    watch_sockets(datagrams_counted_ < busy_datagrams);
    counted_from_ = now;
    datagrams_counted_ = 0;
  }
  const net::Time drain_at = more ? now : readable_ ? net::never : now + drain_interval_;
  timer_.set(std::min(deadline, drain_at));
}

bool SocketService::receive(net::Time now) {
  const auto route = [this, now](const net::Datagram& datagram) {
    scheduler_.handle_datagram(now, datagram, send_);
  };
  const std::span<net::Datagram> batch = sockets_.udp.receive(received_);
  std::ranges::for_each(batch, route);
  const std::size_t reads = sockets_.bridge != nullptr ? sockets_.bridge->receive(now, route) : 0;
  datagrams_counted_ += batch.size() + reads;
  return batch.size() == received_.size() || reads == websocket::Bridge::reads_per_batch;
}

void SocketService::watch_sockets(bool watch) {
  if (!watch) {
    readable_.reset();
    bridge_readable_.reset();
  } else if (!readable_) {
    readable_ = loop_.on_readable(sockets_.udp.descriptor(), [this] { turn(); });
    if (sockets_.bridge != nullptr)
      bridge_readable_ = loop_.on_readable(sockets_.bridge->descriptor(), [this] { turn(); });
  }
}

}  // namespace sametick::server
