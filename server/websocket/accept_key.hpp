#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sametick::websocket {

/// The `Sec-WebSocket-Accept` that answers a `Sec-WebSocket-Key`, by section 4.2.2 of RFC 6455.
/// Gives nothing unless the key is 16 bytes in base64.
std::optional<std::string> accept_key(std::string_view key);

}  // namespace sametick::websocket
