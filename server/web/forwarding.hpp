#pragma once

#include <optional>
#include <span>

#include "protocol/udp/subnet.hpp"
#include "server/http/message.hpp"

namespace sametick::web {

bool is_trusted_proxy(const net::Address& address, std::span<const net::Subnet> proxies);

/// Whom a request is from: its peer or, if that is a trusted proxy, the last address in
/// `X-Forwarded-For` that is not one. What stands before that is the client's own claim. The port
/// is always the peer's. Gives nothing if a trusted proxy has written something else than an
/// address.
std::optional<net::Address> client_address(const http::Request& request,
                                           std::span<const net::Subnet> proxies);

}  // namespace sametick::web
