// Lua's basic functions, with those replaced that could tell one run from another.

#include <array>
#include <cinttypes>
#include <cstdio>

#include "base/text/message.hpp"
#include "sim/script/sandbox/library.hpp"
#include "sim/script/sandbox/sandbox.hpp"
#include "sim/script/sandbox/stack.hpp"
#include "sim/script/sandbox/stock_library.hpp"

namespace sametick {
namespace {

/// Numbers tables and functions in the order in which they are first shown.
lua_Integer label_of(lua_State* lua, int index) {
  const Sandbox& sandbox = Sandbox::of(lua);
  sandbox.push(Registry::labels);
  lua_pushvalue(lua, index);
  if (lua_rawget(lua, -2) == LUA_TNIL) {
    sandbox.push(Registry::counters);
    lua_getfield(lua, -1, "labels");
    lua_pushinteger(lua, luaL_intop(+, lua_tointeger(lua, -1), 1));
    lua_copy(lua, -1, -4);
    lua_setfield(lua, -3, "labels");
    lua_pop(lua, 2);
    lua_pushvalue(lua, index);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, -4);
  }
  const lua_Integer label = lua_tointeger(lua, -1);
  lua_pop(lua, 2);
  return label;
}

/// As in `table: 0x00000001`. Libraries count on the form, and on no two being alike.
void push_labelled(lua_State* lua, int index) {
  std::array<char, 24> digits{};
  std::snprintf(digits.data(), digits.size(), ": 0x%08" PRIx64,
                static_cast<std::uint64_t>(label_of(lua, index)));
  const int name_type = luaL_getmetafield(lua, index, "__name");
  if (name_type != LUA_TSTRING) {
    if (name_type != LUA_TNIL) lua_pop(lua, 1);
    lua_pushstring(lua, luaL_typename(lua, index));
  }
  lua_pushstring(lua, digits.data());
  lua_concat(lua, 2);
}

int safe_tostring(lua_State* lua) {
  lua_settop(lua, 1);
  replace_with_text(lua, 1);
  return 1;
}

int print_texts(lua_State* lua) {
  std::string line;
  for (int i = 1; i <= lua_gettop(lua) && line.size() < 4 * ScriptLimits::printed_characters; ++i)
    line.append(i > 1 ? " " : "").append(text_of(lua, i));
  Sandbox::of(lua).charge(line.size());
  Sandbox::of(lua).print(line);
  return 0;
}

int print_values(lua_State* lua) {
  for (int i = 1; i <= lua_gettop(lua); ++i) replace_with_text(lua, i);
  return native<print_texts>(lua);
}

/// Two equal vecs may be one object or two, by what has been collected and loaded.
int raw_equal(lua_State* lua) {
  luaL_checkany(lua, 2);
  const bool by_value = userdata_type(lua, 1) == Userdata::vec &&
                        userdata_type(lua, 2) == Userdata::vec &&
                        Sandbox::of(lua).switches.values_act_as_tables();
  lua_pushboolean(
      lua, by_value ? static_cast<int>(lua_vec_at(lua, 1, "").is_same_key(lua_vec_at(lua, 2, "")))
                    : lua_rawequal(lua, 1, 2));
  return 1;
}

bool is_given_a_list(lua_State* lua) {
  return lua_type(lua, 1) == LUA_TUSERDATA && userdata_type(lua, 1) == Userdata::list;
}

// With these a list of a state passes for a table, in libraries too.

int type_of_value(lua_State* lua) {
  if (!is_given_a_list(lua)) return call_wrapped(lua);
  lua_pushliteral(lua, "table");
  return 1;
}

int metatable_of_value(lua_State* lua) {
  if (!is_given_a_list(lua)) return call_wrapped(lua);
  lua_pushnil(lua);
  return 1;
}

int raw_length(lua_State* lua) {
  if (!is_given_a_list(lua)) return call_wrapped(lua);
  lua_len(lua, 1);
  return 1;
}

int raw_item(lua_State* lua) {
  if (!is_given_a_list(lua)) return call_wrapped(lua);
  // A key that the list cannot have is an error to its metamethod, and nil here.
  lua_settop(lua, 2);
  luaL_getmetafield(lua, 1, "__index");
  lua_insert(lua, 1);
  const int status = lua_pcall(lua, 2, 1, 0);
  if (status != LUA_OK && Sandbox::of(lua).is_fatal(status)) lua_error(lua);
  if (status != LUA_OK) {
    Sandbox::of(lua).charge_for_error();
    lua_pushnil(lua);
  }
  return 1;
}

/// Calls what lies at index 2 with all above it. Leaves from there true and its results, or false
/// and its error.
bool try_call(lua_State* lua) {
  const int status = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0);
  if (status != LUA_OK && Sandbox::of(lua).is_fatal(status)) lua_error(lua);
  if (status != LUA_OK) Sandbox::of(lua).charge_for_error();
  luaL_checkstack(lua, 2, nullptr);
  lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
  lua_insert(lua, 2);
  return status == LUA_OK;
}

int limited_pcall(lua_State* lua) {
  luaL_checkany(lua, 1);
  lua_pushnil(lua);
  lua_insert(lua, 1);
  try_call(lua);
  return lua_gettop(lua) - 1;
}

int limited_xpcall(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_remove(lua, 2);
  lua_insert(lua, 1);
  // The handler runs once the stack is unwound, so that it cannot run out of stack itself.
  if (!try_call(lua)) {
    lua_pushvalue(lua, 1);
    lua_insert(lua, 3);
    const int status = lua_pcall(lua, 1, 1, 0);
    if (status != LUA_OK && Sandbox::of(lua).is_fatal(status)) lua_error(lua);
  }
  return lua_gettop(lua) - 1;
}

/// Replaces the metatable at index 2 with a copy of its metamethods, which hides behind it.
void copy_metamethods(lua_State* lua) {
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, 2) != 0; lua_pop(lua, 1)) {
    Sandbox::of(lua).charge(4);
    if (lua_type(lua, -2) != LUA_TSTRING || !text_of(lua, -2).starts_with("__")) continue;
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 3);
  }
  lua_insert(lua, 2);
  lua_setfield(lua, 2, "__metatable");
}

int safe_setmetatable(lua_State* lua) {
  if (!lua_istable(lua, 1)) refuse_value(lua, 1, "what is given a metatable", "a table");
  if (!lua_istable(lua, 2) && !lua_isnil(lua, 2))
    refuse_value(lua, 2, "a metatable", "a table or nil");
  const bool copies = !Sandbox::of(lua).switches.library_is_stock();
  const int guard = luaL_getmetafield(lua, 1, "__metatable");
  if (copies ? guard == LUA_TBOOLEAN : guard != LUA_TNIL)
    fail("cannot change a protected metatable");
  lua_settop(lua, 2);
  if (copies && lua_istable(lua, 2)) copy_metamethods(lua);
  set_metatable_without_finalizer(lua, 1);
  return 1;
}

}  // namespace

/// Lua looks for a finalizer only as a metatable is set, so it is hidden for that moment.
void set_metatable_without_finalizer(lua_State* lua, int table) {
  const int metatable = lua_gettop(lua);
  lua_pushliteral(lua, "__gc");
  lua_pushvalue(lua, -1);
  const bool has_finalizer = lua_istable(lua, metatable) && lua_rawget(lua, metatable) != LUA_TNIL;
  if (has_finalizer) {
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, metatable);
  }
  lua_pushvalue(lua, metatable);
  lua_setmetatable(lua, table);
  if (has_finalizer) lua_rawset(lua, metatable);
  lua_settop(lua, metatable - 1);
}

void replace_with_text(lua_State* lua, int index) {
  Sandbox& sandbox = Sandbox::of(lua);
  sandbox.charge(4);
  const bool is_object = lua_istable(lua, index) || lua_isfunction(lua, index);
  if (luaL_callmeta(lua, index, "__tostring") != 0) {
    if (lua_isstring(lua, -1) == 0) fail("'__tostring' must return a string");
    lua_tostring(lua, -1);
  } else if (lua_type(lua, index) == LUA_TSTRING) {
    return;
  } else if (is_object && sandbox.switches.library_is_stock()) {
    push_labelled(lua, index);
  } else {
    sandbox.without_refusals([&] { push_text(lua, plain_text(lua, index)); });
  }
  lua_replace(lua, index);
}

void add_base_library(lua_State* lua) {
  constexpr std::array stock{"_VERSION", "assert", "error",  "getmetatable", "rawget",
                             "rawlen",   "rawset", "select", "type"};
  copy_stock_functions(lua, luaopen_base, stock, Cost::fixed);
  copy_stock_functions(lua, luaopen_base, std::array{"tonumber"}, Cost::by_string_bytes);
  constexpr std::array<NativeEntry, 6> replaced{{
      {"pcall", unwinding<limited_pcall>},
      {"print", unwinding<print_values>},
      {"rawequal", unwinding<raw_equal>},
      {"setmetatable", native<safe_setmetatable>},
      {"tostring", unwinding<safe_tostring>},
      {"xpcall", unwinding<limited_xpcall>},
  }};
  add_functions(lua, replaced);
  if (!Sandbox::of(lua).switches.values_act_as_tables()) return;
  wrap_stock_function(lua, "type", type_of_value);
  wrap_stock_function(lua, "getmetatable", metatable_of_value);
  wrap_stock_function(lua, "rawlen", raw_length);
  wrap_stock_function(lua, "rawget", raw_item);
}

}  // namespace sametick
