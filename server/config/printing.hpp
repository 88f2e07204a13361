#pragma once

#include <string>

#include "server/config/configuration.hpp"

namespace sametick::config {

/// Every key as TOML, each with where it came from, and with secrets hidden.
std::string describe(const Configuration& configuration);

/// A room's own keys as TOML that reads back the same, secrets included.
std::string room_as_toml(const Layer& own);

}  // namespace sametick::config
