#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "protocol/transport/address.hpp"

namespace sametick::net {

/// The addresses that share their first bits with one address.
struct Subnet {
  /// Reads `192.0.2.1`, `192.0.2.0/24` or `2001:db8::/32`. Throws Error for anything else.
  static Subnet parse(std::string_view text);

  /// An IPv6 subnet holds no IPv4 address, however short its prefix is.
  bool contains(const Address& address) const;

  Address base;
  /// Of the 128 bits of `Address::ip`, for IPv4 too.
  std::size_t prefix_bits = 0;
};

/// Reads subnets with commas between them. Throws Error.
std::vector<Subnet> parse_subnets(std::string_view text);

}  // namespace sametick::net
