#include "tests/bench/floor.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <thread>
#include <utility>

#include "protocol/transport/packet.hpp"
#include "protocol/udp/event_loop.hpp"
#include "protocol/udp/socket.hpp"

namespace sametick::bench {
namespace {

using net::EventLoop;
using net::UdpSocket;

const net::Secret floor_key{};

/// How many datagrams are due in the first so many ticks.
std::size_t due_by(const Flow& flow, std::int64_t ticks) {
  return static_cast<std::size_t>(
      std::llround(flow.datagrams_per_tick * static_cast<double>(ticks)));
}

void seal(std::uint8_t* datagram, std::size_t size, std::uint64_t nonce) {
  std::uint8_t* body = datagram + net::header_bytes;
  net::encrypt(floor_key, nonce, {datagram, net::header_bytes},
               {body, size - net::header_bytes - net::tag_bytes}, body);
}

bool is_authentic(net::ByteView datagram, std::uint64_t nonce) {
  std::array<std::uint8_t, net::max_datagram_bytes> plain;
  return net::decrypt(floor_key, nonce, datagram.first(net::header_bytes),
                      datagram.subspan(net::header_bytes), plain.data());
}

/// The server's side, on the system's calls alone.
class BareLoop {
 public:
  BareLoop(int socket, std::vector<sockaddr_in> clients)
      : socket_(socket), clients_(std::move(clients)) {
    for (std::size_t index = 0; index < batch; ++index) {
      contents_[index].iov_base = bytes_[index].data();
      headers_[index].msg_hdr = {.msg_name = &addresses_[index],
                                 .msg_namelen = sizeof(sockaddr_in),
                                 .msg_iov = &contents_[index],
                                 .msg_iovlen = 1};
    }
  }

  void receive() {
    for (iovec& content : contents_) content.iov_len = net::max_datagram_bytes;
    for (int count = batch; count == batch;) {
      count = recvmmsg(socket_, headers_.data(), batch, 0, nullptr);
      for (std::size_t index = 0; std::cmp_less(index, count); ++index) {
        if (!is_authentic({bytes_[index].data(), headers_[index].msg_len}, 0)) std::abort();
      }
    }
  }

  void send_up_to(std::size_t total, std::size_t size) {
    while (sent_ < total) {
      unsigned count = 0;
      for (; count < batch && sent_ < total; ++count, ++sent_) {
        seal(bytes_[count].data(), size, 1);
        contents_[count].iov_len = size;
        addresses_[count] = clients_[sent_ % clients_.size()];
      }
      sendmmsg(socket_, headers_.data(), count, 0);
    }
  }

 private:
  static constexpr unsigned batch = 64;

  int socket_;
  std::vector<sockaddr_in> clients_;
  std::size_t sent_ = 0;
  std::array<std::array<std::uint8_t, net::max_datagram_bytes>, batch> bytes_{};
  std::array<sockaddr_in, batch> addresses_{};
  std::array<iovec, batch> contents_{};
  std::array<mmsghdr, batch> headers_{};
};

/// On loopback, with none of the options that a real server needs.
UdpSocket bare_socket() {
  UdpSocket socket = UdpSocket::listen(net::Endpoint::parse("127.0.0.1:0"));
  const int off = 0;
  setsockopt(socket.descriptor(), IPPROTO_IP, IP_PKTINFO, &off, sizeof(off));
  return socket;
}

}  // namespace

Timing measure_floor(const CoreSplit& cores, const Load& load, int rounds) {
  net::raise_descriptor_limit();
  const UdpSocket socket = bare_socket();
  std::vector<UdpSocket> clients;
  std::vector<sockaddr_in> addresses;
  for (std::size_t index = 0; index < load.clients; ++index) {
    clients.push_back(bare_socket());
    addresses.push_back({.sin_family = AF_INET,
                         .sin_port = htons(clients.back().local_address().port),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}});
  }
  const net::Duration period = net::Duration(std::chrono::seconds(1)) / load.tick_rate;
  const net::Time start = EventLoop::now();
  const Process server(cores.server_core(), [&] {
    const auto loop = std::make_unique<BareLoop>(socket.descriptor(), addresses);
    for (std::int64_t tick = 1;; ++tick) {
      std::this_thread::sleep_until(start + tick * period);
      loop->receive();
      loop->send_up_to(due_by(load.down, tick), load.down.datagram_bytes);
    }
  });

  // The clients wait for datagrams as the real ones do, since waking them is part of a send.
  EventLoop loop;
  std::array<net::Datagram, 8> batch;
  std::vector<EventLoop::Subscription> subscriptions;
  subscriptions.reserve(clients.size());
  std::size_t heard = 0;
  for (const UdpSocket& client : clients) {
    subscriptions.push_back(loop.on_readable(client.descriptor(), [&] {
      for (const net::Datagram& datagram : client.receive(batch))
        heard += is_authentic(datagram.view(), 1) ? 1U : 0U;
    }));
  }
  net::Datagram input{
      .path = {socket.local_address()}, .size = load.up.datagram_bytes, .bytes = {}};
  seal(input.bytes.data(), input.size, 0);
  net::Timer timer(loop, [&] { loop.stop(); });
  std::vector<double> samples;
  std::size_t sent = 0;
  std::int64_t tick = 0;
  for (int round = -1; round < rounds; ++round) {
    const double before = server.cpu_time_ns();
    for (int step = 0; step < load.tick_rate; ++step) {
      timer.set(start + ++tick * period + period * 3 / 4);
      loop.run();
      for (; sent < due_by(load.up, tick); ++sent) clients[sent % clients.size()].send(input);
    }
    if (round >= 0) samples.push_back((server.cpu_time_ns() - before) / load.tick_rate);
  }
  // On a busy machine the last ticks may still be on their way.
  for (int wait = 0; wait < load.tick_rate && heard < due_by(load.down, tick); ++wait) {
    timer.set(EventLoop::now() + period);
    loop.run();
  }
  if (heard < due_by(load.down, tick) || udp_overflows(socket.local_address().port) > 0)
    throw std::runtime_error("the floor dropped datagrams: is net.core.rmem_max below 4 MB?");
  return summarise(std::move(samples));
}

}  // namespace sametick::bench
