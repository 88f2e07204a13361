#pragma once

#include "sim/script/api/script_context.hpp"

// What a player is shown, for scenarios.

namespace sametick {

/// Is `screen(player)`.
int push_screen(lua_State* lua);
/// The choice behind the entry that `pick(player, menu, label, ...)` names. Throws Error if that is
/// not shown, or is disabled.
Choose picked_choice(lua_State* lua);

}  // namespace sametick
