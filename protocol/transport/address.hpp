#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sametick::net {

/// An IP address and port. IPv4 is held in its IPv6-mapped form, so that a peer has one address
/// whatever kind of socket it reached. The default is `[::]:0`.
struct Address {
  std::array<std::uint8_t, 16> ip{};
  std::uint16_t port = 0;
  /// The interface of a link-local IPv6 address.
  std::uint32_t scope = 0;
  /// The server's number for the WebSocket that leads to this peer, or zero for UDP. It keeps apart
  /// two peers of one IP address and port, and is no part of an address's text or origin.
  std::uint32_t websocket = 0;

  static Address ipv4(std::array<std::uint8_t, 4> octets, std::uint16_t port = 0);

  /// Reads a numeric address without brackets or port, such as `192.0.2.1` or `2001:db8::1`.
  static std::optional<Address> parse_ip(std::string_view text, std::uint16_t port = 0);

  bool is_ipv4() const;
  bool is_loopback() const;
  /// `0.0.0.0` or `::`.
  bool is_wildcard() const;

  /// What limits and bans count as one origin: an IPv4 address or an IPv6 /64, with no port.
  Address origin() const;

  std::string ip_text() const;
  /// `192.0.2.1:4747` or `[2001:db8::1]:4747`.
  std::string text() const;

  friend auto operator<=>(const Address&, const Address&) = default;
};

/// The two ends of a datagram, as this host sees them.
struct Path {
  Address remote;
  /// The address that the peer contacted, from which replies must leave. With a wildcard the system
  /// chooses. Its port is not used.
  Address local;

  friend bool operator==(const Path&, const Path&) = default;
};

}  // namespace sametick::net
