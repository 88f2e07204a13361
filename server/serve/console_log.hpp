#pragma once

#include "server/room/log.hpp"

namespace sametick::server {

/// Writes lines of at least this level to standard error, with the time: as text, or as JSON
/// objects with `time`, `level`, `message` and, where they apply, `room`, `player` and `player_id`.
Log console_log(LogLevel least, bool json = false);

}  // namespace sametick::server
