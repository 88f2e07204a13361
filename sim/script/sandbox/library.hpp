#pragma once

#include <lua.hpp>

#include <array>
#include <cstdint>
#include <string_view>

// Lua's standard library, as scripts have it.

namespace sametick {

// Each adds its part to the table of globals on top of the stack.
void add_base_library(lua_State* lua);
void add_iteration(lua_State* lua);
void add_math_library(lua_State* lua, std::uint64_t seed);
void add_string_library(lua_State* lua);
void add_table_library(lua_State* lua);

/// Is `next`: it gives the least key after the given one.
int ordered_next(lua_State* lua);

/// A sort of closure that the library makes while scripts run, and that they may keep.
struct IteratorType {
  /// Recordings have this name.
  std::string_view name;
  lua_CFunction function;
  /// A letter for each upvalue: table, string or integer.
  std::string_view upvalues;
};

IteratorType pairs_iterator();
IteratorType gmatch_iterator();
inline std::array<IteratorType, 2> iterator_types() {
  return {pairs_iterator(), gmatch_iterator()};
}

/// Pops a table, or nil, into the metatable of the table at an absolute index. Its `__gc` will
/// never run, since when garbage is collected differs between runs.
void set_metatable_without_finalizer(lua_State* lua, int table);

/// These copy the state of `math.random` to Registry::counters, and back.
void save_random_state(lua_State* lua);
void load_random_state(lua_State* lua);

}  // namespace sametick
