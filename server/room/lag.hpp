#pragma once

#include <optional>

#include <sametick/sim/world.hpp>

#include "protocol/transport/connection.hpp"

namespace sametick::server {

/// How many ticks behind a player is taken to see the world. What the client has reported counts as
/// far as the round trip that the server measures makes it plausible.
Fixed plausible_lag(std::optional<Fixed> reported, const net::ConnectionStatistics& link,
                    double ticks_per_s);

/// The command that gives a seat that lag, unless the one that it holds is near enough. Each
/// command takes room in the recording, so the lag is closest when a button goes down.
std::optional<SetLag> lag_command(const World& world, PlayerNumber player, Fixed lag,
                                  const Input& input, const Input& held);

}  // namespace sametick::server
