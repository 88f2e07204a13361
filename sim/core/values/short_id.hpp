#pragma once

#include <string>

#include <sametick/sim/ids.hpp>

#include "base/text/message.hpp"

namespace sametick {

/// An id as reports show it: `37` for the first entity in a slot, and `37.2` for its third.
inline std::string short_id(EntityId id) {
  return id.generation() == 0 ? join_text(id.value)
                              : join_text(id.slot() + 1, ".", id.generation());
}

}  // namespace sametick
