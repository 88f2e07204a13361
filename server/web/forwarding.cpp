#include "server/web/forwarding.hpp"

#include <algorithm>

#include <sametick/sim/error.hpp>

#include "protocol/udp/endpoint.hpp"

namespace sametick::web {
namespace {

/// Some proxies add the client's port, and brackets around an IPv6 address.
std::optional<net::Address> parse_hop(std::string_view text, std::uint16_t port) try {
  return net::Address::parse_ip(net::Endpoint::parse(text).host, port);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

bool is_trusted_proxy(const net::Address& address, std::span<const net::Subnet> proxies) {
  return std::ranges::any_of(proxies,
                             [&](const net::Subnet& subnet) { return subnet.contains(address); });
}

std::optional<net::Address> client_address(const http::Request& request,
                                           std::span<const net::Subnet> proxies) {
  std::optional<net::Address> client = request.peer;
  std::vector<std::string_view> hops = request.headers.list("x-forwarded-for");
  for (; client && !hops.empty() && is_trusted_proxy(*client, proxies); hops.pop_back())
    client = parse_hop(hops.back(), request.peer.port);
  return client;
}

}  // namespace sametick::web
