#pragma once

#include <string_view>

#include "server/room/log.hpp"

namespace sametick::server {

/// Reads `debug`, `info`, `warning` or `error`. Throws Error.
LogLevel parse_log_level(std::string_view text);

/// Writes lines of at least this level to standard error, with the time.
Log console_log(LogLevel least);

}  // namespace sametick::server
