#include "protocol/udp/socket_address.hpp"

#include <bit>
#include <cstring>

namespace sametick::net {

Address from_socket_address(const SocketAddress& address) {
  if (address.any.sa_family == AF_INET) {
    return Address::ipv4(std::bit_cast<std::array<std::uint8_t, 4>>(address.ipv4.sin_addr),
                         ntohs(address.ipv4.sin_port));
  }
  return {std::bit_cast<decltype(Address::ip)>(address.ipv6.sin6_addr),
          ntohs(address.ipv6.sin6_port), address.ipv6.sin6_scope_id};
}

socklen_t to_socket_address(const Address& address, bool ipv6_socket, SocketAddress& out) {
  if (address.is_ipv4() && !ipv6_socket) {
    out.ipv4 = {.sin_family = AF_INET, .sin_port = htons(address.port)};
    std::memcpy(&out.ipv4.sin_addr, &address.ip[sizeof(in6_addr) - sizeof(in_addr)],
                sizeof(in_addr));
    return sizeof(out.ipv4);
  }
  out.ipv6 = {.sin6_family = AF_INET6,
              .sin6_port = htons(address.port),
              .sin6_addr = std::bit_cast<in6_addr>(address.ip),
              .sin6_scope_id = address.scope};
  return sizeof(out.ipv6);
}

}  // namespace sametick::net
