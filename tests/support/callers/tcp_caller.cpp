#include "tests/support/callers/tcp_caller.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <stdexcept>
#include <utility>

namespace sametick::testing {

TcpCaller::TcpCaller(std::uint16_t port, std::string_view first_bytes, std::uint8_t host)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in own{AF_INET, 0, {htonl(INADDR_LOOPBACK - 1 + host)}};
  if (host != 1 && bind(socket_.get(), reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0)
    throw std::runtime_error("cannot take another address on loopback");
  // As browsers do.
  const int on = 1;
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw std::runtime_error("cannot connect to the test's server");
  if (!first_bytes.empty()) send(first_bytes);
}

bool TcpCaller::send(std::string_view bytes) const {
  return std::cmp_equal(::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL),
                        bytes.size());
}

std::string TcpCaller::read_some() const {
  if (!wait_readable(socket_.get(), 60'000)) throw std::runtime_error("no answer came");
  std::array<char, 16 * 1024> bytes{};
  const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), 0);
  return {bytes.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

std::string TcpCaller::read_all() const {
  std::string all;
  for (std::string piece = read_some(); !piece.empty(); piece = read_some()) all += piece;
  return all;
}

}  // namespace sametick::testing
