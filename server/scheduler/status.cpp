#include "server/scheduler/status.hpp"

#include <array>

namespace sametick::server {

std::string_view name_of(RoomStatus::State state) {
  constexpr std::array names{"loading", "running", "paused",  "resting", "waiting",
                             "halted",  "failed",  "closing", "closed"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(Overview::Phase phase) {
  constexpr std::array names{"starting", "serving", "draining", "stopping"};
  return names.at(static_cast<std::size_t>(phase));
}

}  // namespace sametick::server
