#pragma once

#include <filesystem>
#include <vector>

#include "server/config/configuration.hpp"

// A room that was made while the server ran is written down in DATA/rooms, so that it can be
// recovered like those of the configuration. The files hold passwords, so they are private.

namespace sametick::server {

/// A disk that cannot take it is logged, and the room goes on.
void save_room(const std::filesystem::path& data, const config::Layer& own, const Log& log);
void forget_room(const std::filesystem::path& data, const std::string& name);

/// A file that makes no sense is logged and left as it is.
std::vector<config::RoomPlan> load_saved_rooms(const config::Configuration& configuration,
                                               const Log& log);

}  // namespace sametick::server
