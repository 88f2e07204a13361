#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/transport/address.hpp"

namespace sametick::net {

inline constexpr std::uint16_t default_game_port = 4747;

/// A host and port as a person wrote them.
struct Endpoint {
  /// A name or a numeric address, without brackets. Empty means every address of this machine.
  std::string host;
  std::uint16_t port = default_game_port;

  /// Reads `name`, `name:1`, `192.0.2.1:1`, `[2001:db8::1]:1`, `2001:db8::1`, `:1` or `*:1`.
  /// Throws Error for anything else.
  static Endpoint parse(std::string_view text, std::uint16_t default_port = default_game_port);

  std::string text() const;

  friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

/// All of a host's addresses, in the order in which to try them: at least one, or else Error. An
/// empty host gives loopback. A name blocks the thread while it is looked up.
std::vector<Address> resolve(const Endpoint& endpoint);

}  // namespace sametick::net
