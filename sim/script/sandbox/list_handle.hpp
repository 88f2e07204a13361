#pragma once

#include "sim/script/sandbox/stack.hpp"

// A list, map or record that a script has read from a state, or from within one. While it is
// attached, it reads and writes the state there. When that place is assigned another value, or is
// gone, it is detached: it keeps the items, in a table of its own, as a table would that a field no
// longer refers to.

namespace sametick {

/// Pushes the one list that is attached to a state.
void push_attached_list(lua_State* lua, EntityId entity, const Name& state);
/// Replaces the attached list on top of the stack by the one within it under a key, which is as
/// Value::at takes it.
void enter_attached_list(lua_State* lua, const Value& key);
/// The keys from its state to the attached list at an index.
List path_of_list(lua_State* lua, int list);

/// Gives the items to the list that is attached to a state, if scripts hold one.
void detach_list(lua_State* lua, EntityId entity, const Name& state, const Value& items);
/// The same for what was under a key of the attached list at an index.
void detach_item(lua_State* lua, int list, const Value& key, const Value& items);
/// Has what scripts hold of a list's items, from an index on, follow those by one place up or down.
void shift_items(lua_State* lua, int list, std::size_t first, int by);

/// If the list at an index is detached, pushes the table of its items and returns true.
bool push_detached_items(lua_State* lua, int list);
bool is_attached_list(lua_State* lua, int index);

}  // namespace sametick
