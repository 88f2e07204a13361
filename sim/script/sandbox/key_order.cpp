#include "sim/script/sandbox/key_order.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "sim/core/values/hashing.hpp"
#include "sim/script/sandbox/list_handle.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick {
namespace {

/// Turns a float's bits into an integer that sorts as the float does, and back.
std::int64_t in_order(std::int64_t bits) { return bits < 0 ? bits ^ LUA_MAXINTEGER : bits; }
std::int64_t in_order(double number) { return in_order(std::bit_cast<std::int64_t>(number)); }

std::int64_t serial_at(lua_State* lua, int index) {
  return static_cast<std::int64_t>(Sandbox::of(lua).header_at(index).serial);
}

/// The lists of one state are detached one by one, and the attached one is the newest.
TableKey list_key(lua_State* lua, int index) {
  const PartHandle& list = part_of(lua, index);
  TableKey key{TableKey::Sort::list, list.entity, list.state.view(), LUA_MAXINTEGER};
  if (push_detached_items(lua, index)) {
    key.integer = serial_at(lua, -1);
    lua_pop(lua, 1);
  } else if (List path = path_of_list(lua, index); !path.empty()) {
    key.second = static_cast<std::int64_t>(hash_value(std::move(path)));
  }
  return key;
}

/// Lua gives the keys in an order that differs between runs, so only a plain list costs less.
void charge_for_sorting(lua_State* lua, std::size_t keys, std::size_t text_bytes, bool is_list) {
  Sandbox::of(lua).charge((2 * keys + text_bytes / 64) *
                          (is_list ? 2 : 1 + static_cast<std::uint64_t>(std::bit_width(keys))));
}

}  // namespace

TableKey TableKey::at(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER: {
      int whole = 0;
      const lua_Integer integer = lua_tointegerx(lua, index, &whole);
      if (whole != 0) return {.sort = Sort::integer, .integer = integer};
      return {.sort = Sort::number,
              .integer = in_order(without_nan_sign(lua_tonumber(lua, index)))};
    }
    case LUA_TSTRING: return {.sort = Sort::text, .text = text_of(lua, index)};
    case LUA_TBOOLEAN: return {.sort = Sort::flag, .integer = lua_toboolean(lua, index)};
    case LUA_TLIGHTUSERDATA: return {.sort = Sort::entity, .entity = entity_at(lua, index, "")};
    default: break;
  }
  if (userdata_type(lua, index) == Userdata::list) return list_key(lua, index);
  if (userdata_type(lua, index) != Userdata::vec)
    return {.sort = Sort::object, .integer = serial_at(lua, index)};
  const LuaVec vector = lua_vec_at(lua, index, "").as_key();
  return {.sort = Sort::vec, .integer = in_order(vector.x), .second = in_order(vector.y)};
}

void TableKey::push(lua_State* lua) const {
  assert(is_plain());
  switch (sort) {
    case Sort::integer: lua_pushinteger(lua, integer); break;
    case Sort::number: lua_pushnumber(lua, std::bit_cast<double>(in_order(integer))); break;
    case Sort::text: push_text(lua, text); break;
    case Sort::flag: lua_pushboolean(lua, static_cast<int>(integer)); break;
    default: push_entity(lua, entity);
  }
}

std::vector<TableKey> plain_keys(lua_State* lua, int table, bool& complete) {
  const int at = lua_absindex(lua, table);
  std::vector<TableKey> keys;
  std::size_t count = 0;
  std::size_t text_bytes = 0;
  for (lua_pushnil(lua); lua_next(lua, at) != 0; lua_pop(lua, 1), ++count) {
    const TableKey key = TableKey::at(lua, -2);
    if (key.is_plain()) keys.push_back(key);
    text_bytes += key.text.size();
  }
  complete = keys.size() == count;
  charge_for_sorting(lua, count, text_bytes, false);
  std::sort(keys.begin(), keys.end());
  return keys;
}

void push_sorted_keys(lua_State* lua, int table) {
  const int at = lua_absindex(lua, table);
  // What is not plain waits in a table, by the place that it has here.
  std::vector<std::pair<TableKey, lua_Integer>> keys;
  lua_pushnil(lua);
  const int objects = lua_gettop(lua);
  std::size_t text_bytes = 0;
  std::int64_t greatest = 0;
  for (lua_pushnil(lua); lua_next(lua, at) != 0; lua_pop(lua, 1)) {
    const auto& [key, place] = keys.emplace_back(TableKey::at(lua, -2), std::ssize(keys) + 1);
    text_bytes += key.text.size();
    const bool is_place = key.sort == TableKey::Sort::integer && key.integer > 0;
    greatest = std::max<std::int64_t>(greatest, is_place ? key.integer : LUA_MAXINTEGER);
    if (key.is_plain()) continue;
    if (lua_isnil(lua, objects)) {
      lua_newtable(lua);
      lua_replace(lua, objects);
    }
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, objects, place);
  }
  charge_for_sorting(lua, keys.size(), text_bytes, greatest == std::ssize(keys));
  if (!std::is_sorted(keys.begin(), keys.end())) std::sort(keys.begin(), keys.end());

  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  lua_Integer count = 0;
  for (const auto& [key, place] : keys) {
    key.is_plain() ? key.push(lua) : static_cast<void>(lua_rawgeti(lua, objects, place));
    lua_rawseti(lua, -2, ++count);
  }
  lua_replace(lua, objects);
}

}  // namespace sametick
