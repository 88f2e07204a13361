#pragma once

#include <netinet/in.h>

#include "protocol/transport/address.hpp"

namespace sametick::net {

union SocketAddress {
  sockaddr_in6 ipv6;
  sockaddr_in ipv4;
  sockaddr any;
};

Address from_socket_address(const SocketAddress& address);

/// Fills `out` and returns its length. An IPv6 socket takes IPv4 addresses in their mapped form.
socklen_t to_socket_address(const Address& address, bool ipv6_socket, SocketAddress& out);

}  // namespace sametick::net
