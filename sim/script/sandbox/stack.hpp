#pragma once

#include <lua.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <sametick/sim/value.hpp>

#include "sim/script/interpreter/userdata.hpp"

// Values on Lua's stack. Nothing here raises a Lua error. Each `_at` function throws Error for a
// value of the wrong type, with `what` as the subject of the message.

namespace sametick {

/// Stands for a part of an entity: its look, body or controller, or one of its states that is a
/// list, a map or a record, or such a part of one.
struct PartHandle {
  Userdata type;
  EntityId entity;
  Name state;
};

inline constexpr int list_user_values = 4;

Userdata userdata_type(lua_State* lua, int index);
/// Pops the metatable for a type of userdata.
void set_metatable_of(lua_State* lua, Userdata type);
/// Keeps scripts from reaching or replacing the metatable on top of the stack.
void hide_metatable(lua_State* lua);

void push_text(lua_State* lua, std::string_view text);
void push_vec(lua_State* lua, LuaVec vector);
inline void push_vec(lua_State* lua, Vec vector) {
  push_vec(lua, LuaVec{vector.x.to_double(), vector.y.to_double()});
}
/// Null is nil.
void push_entity(lua_State* lua, EntityId id);
/// A list comes from list_handle.hpp instead.
void push_part(lua_State* lua, const PartHandle& part);
/// A list becomes a table of its own.
void push_value(lua_State* lua, const Value& value);

/// The value must be a string.
std::string_view text_of(lua_State* lua, int index);
/// As `tostring` gives it, without metamethods: never an address.
std::string plain_text(lua_State* lua, int index);
/// Describes a value for a message.
std::string describe_value(lua_State* lua, int index);
[[noreturn]] void refuse_value(lua_State* lua, int index, std::string_view what,
                               std::string_view wanted);

std::string_view text_at(lua_State* lua, int index, std::string_view what);
inline Name name_at(lua_State* lua, int index, std::string_view what) {
  return text_at(lua, index, what);
}
bool flag_at(lua_State* lua, int index, std::string_view what);
double number_at(lua_State* lua, int index, std::string_view what);
std::int64_t integer_at(lua_State* lua, int index, std::string_view what);
Fixed fixed_at(lua_State* lua, int index, std::string_view what);
LuaVec lua_vec_at(lua_State* lua, int index, std::string_view what);
Vec vec_at(lua_State* lua, int index, std::string_view what);
EntityId entity_at(lua_State* lua, int index, std::string_view what);
/// Nil is null.
EntityId entity_or_nil_at(lua_State* lua, int index, std::string_view what);
/// The value must be a userdata of a part.
const PartHandle& part_of(lua_State* lua, int index);

/// Throws Error for NaN, and for what fixed point cannot hold.
Fixed to_fixed(double number, std::string_view what);

/// A vector of the same direction, as long as fixed point can tell it best.
Vec pointing(LuaVec vector);

/// The keys of a table that are strings, sorted. Any other value has none.
std::vector<std::string> text_keys(lua_State* lua, int table);

}  // namespace sametick
