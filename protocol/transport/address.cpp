#include "protocol/transport/address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

namespace sametick::net {
namespace {

constexpr std::array<std::uint8_t, 12> mapped_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

}  // namespace

Address Address::ipv4(std::array<std::uint8_t, 4> octets, std::uint16_t port) {
  Address address{.port = port};
  std::copy(octets.begin(), octets.end(),
            std::copy(mapped_prefix.begin(), mapped_prefix.end(), address.ip.begin()));
  return address;
}

std::optional<Address> Address::parse_ip(std::string_view text, std::uint16_t port) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string terminated(text);
  std::array<std::uint8_t, 4> octets{};
  if (inet_pton(AF_INET, terminated.c_str(), octets.data()) == 1) return ipv4(octets, port);
  Address address{.port = port};
  if (inet_pton(AF_INET6, terminated.c_str(), address.ip.data()) == 1) return address;
  return std::nullopt;
}

bool Address::is_ipv4() const {
  return std::equal(mapped_prefix.begin(), mapped_prefix.end(), ip.begin());
}

bool Address::is_loopback() const {
  constexpr std::array<std::uint8_t, 16> loopback{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  return is_ipv4() ? ip[mapped_prefix.size()] == 127 : ip == loopback;
}

bool Address::is_wildcard() const { return ip == Address{}.ip || ip == ipv4({}).ip; }

Address Address::origin() const {
  Address origin{.ip = ip};
  if (!is_ipv4()) std::fill(origin.ip.begin() + 8, origin.ip.end(), 0);
  return origin;
}

std::string Address::ip_text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (is_ipv4()) return inet_ntop(AF_INET, &ip[mapped_prefix.size()], text.data(), text.size());
  inet_ntop(AF_INET6, ip.data(), text.data(), text.size());
  return scope == 0 ? text.data() : fmt::format("{}%{}", text.data(), scope);
}

std::string Address::text() const {
  return is_ipv4() ? fmt::format("{}:{}", ip_text(), port)
                   : fmt::format("[{}]:{}", ip_text(), port);
}

}  // namespace sametick::net
