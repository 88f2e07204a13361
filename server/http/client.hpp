#pragma once

#include <functional>
#include <string_view>

#include "protocol/transport/time.hpp"
#include "protocol/udp/endpoint.hpp"
#include "server/http/message.hpp"

namespace sametick::http {

/// Waits for the reply, and throws std::runtime_error if there is none. With `receive`, the body of
/// a good reply goes there piece by piece.
Reply send(const net::Endpoint& server, const Request& request, net::Duration limit,
           const std::function<void(std::string_view piece)>& receive = {});

/// A text as one segment of a path.
std::string encode_segment(std::string_view text);

/// Loopback in place of a wildcard.
net::Endpoint reachable(net::Endpoint endpoint);

}  // namespace sametick::http
