#include "server/serve/udp_service.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include <sametick/sim/error.hpp>

namespace sametick::server {
namespace {

/// A flood may take this long at a stretch, and never delays a tick by much more.
constexpr net::Duration max_drain_time = std::chrono::milliseconds(5);
constexpr net::Duration counting_period = std::chrono::milliseconds(100);
/// In a counting period.
constexpr std::size_t busy_datagrams = 50;
// A small receive buffer overflows unless it is drained often.
constexpr std::size_t roomy_buffer_bytes = 2 * 1024 * 1024;
constexpr net::Duration roomy_drain_interval = std::chrono::milliseconds(8);
constexpr net::Duration tight_drain_interval = std::chrono::milliseconds(3);

}  // namespace

UdpService::UdpService(net::EventLoop& loop, const net::UdpSocket& socket, Receive receive,
                       Advance advance)
    : loop_(loop),
      socket_(socket),
      receive_(std::move(receive)),
      advance_(std::move(advance)),
      received_(net::datagrams_per_batch),
      outgoing_(socket),
      send_([this](const net::Datagram& datagram) { outgoing_.add(datagram); }),
      timer_(loop, [this] { turn(); }),
      drain_interval_(socket.receive_buffer_bytes() >= roomy_buffer_bytes ? roomy_drain_interval
                                                                          : tight_drain_interval),
      counted_from_(net::EventLoop::now()) {
  watch_socket(true);
  wake();
}

void UdpService::turn() {
  const net::Time start = net::EventLoop::now();
  net::Time now = start;
  bool more = true;
  while (more && now - start < max_drain_time) {
    const std::span<net::Datagram> batch = socket_.receive(received_);
    for (const net::Datagram& datagram : batch) receive_(now, datagram);
    datagrams_counted_ += batch.size();
    more = batch.size() == received_.size();
    now = net::EventLoop::now();
  }
  const net::Time deadline = advance_(now);
  outgoing_.flush();

  if (now - counted_from_ >= counting_period) {
    watch_socket(datagrams_counted_ < busy_datagrams);
    counted_from_ = now;
    datagrams_counted_ = 0;
  }
  const net::Time drain_at = more ? now : readable_ ? net::never : now + drain_interval_;
  timer_.set(std::min(deadline, drain_at));
}

void UdpService::watch_socket(bool watch) {
  if (!watch) {
    readable_.reset();
  } else if (!readable_) {
    readable_ = loop_.on_readable(socket_.descriptor(), [this] { turn(); });
  }
}

StopRequests::StopRequests(net::EventLoop& loop, bool with_stdin,
                           const std::function<void(const std::string& why)>& stop)
    : signals_(loop.on_signals({SIGINT, SIGTERM}, [stop](int signal) {
        stop(signal == SIGINT ? "SIGINT" : "SIGTERM");
      })) {
  // A reader of the log that goes away must not end the match.
  std::signal(SIGPIPE, SIG_IGN);
  if (!with_stdin) return;
  stdin_ = loop.on_readable(STDIN_FILENO, [this, stop] {
    std::array<char, 4096> ignored;
    const ssize_t count = read(STDIN_FILENO, ignored.data(), ignored.size());
    if (count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN))) return;
    stop("the end of standard input");
    stdin_.reset();
  });
}

net::UdpSocket listen_or_fail(const net::Endpoint& endpoint) {
  try {
    return net::UdpSocket::listen(endpoint);
  } catch (const Error& error) {
    throw std::runtime_error(error.what());
  }
}

void print_ready_line(const net::UdpSocket& socket, const net::PublicKey& key,
                      const std::string& http) {
  net::Address address = socket.local_address();
  if (address.is_wildcard()) address = net::Address::ipv4({127, 0, 0, 1}, address.port);
  const std::string line =
      fmt::format(R"({{"address":"{}","port":{},"key":"{}"{}}})", address.text(), address.port,
                  key.text(), http.empty() ? "" : fmt::format(R"(,"http":"{}")", http));
  std::puts(line.c_str());
  std::fflush(stdout);
}

}  // namespace sametick::server
