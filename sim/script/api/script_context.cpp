#include "sim/script/api/script_context.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/script/sandbox/key_order.hpp"
#include "sim/script/sandbox/list_handle.hpp"

namespace sametick {
namespace {

Value nested_value_at(lua_State* lua, int index, int depth);

Value map_at(lua_State* lua, int table, int depth) {
  bool complete = true;
  std::vector<std::pair<Value, Value>> entries;
  for (const TableKey& key : plain_keys(lua, table, complete)) {
    Sandbox::of(lua).charge(60);
    key.push(lua);
    Value stored_key = nested_value_at(lua, -1, depth);
    lua_rawget(lua, table);
    entries.emplace_back(std::move(stored_key), nested_value_at(lua, -1, depth + 1));
    lua_pop(lua, 1);
  }
  if (!complete) fail("a key must be a string, a whole number or an entity");
  return Value::map(std::move(entries));
}

Value table_at(lua_State* lua, int table, int depth) {
  if (depth == StateSpec::max_depth) refuse_depth();
  lua_checkstack(lua, LUA_MINSTACK);
  lua_Integer count = 0;
  lua_Integer last_place = 0;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    if (count++ == StateSpec::max_size_limit)
      fail("a list cannot have more than ", StateSpec::max_size_limit, " items");
    const lua_Integer place = lua_isinteger(lua, -2) != 0 ? lua_tointeger(lua, -2) : 0;
    last_place = std::max(last_place, place > 0 ? place : LUA_MAXINTEGER);
  }
  Sandbox::of(lua).charge(16 * static_cast<std::uint64_t>(count));
  if (last_place != count) return map_at(lua, table, depth);
  List items;
  std::uint64_t nested_bytes = 0;
  for (lua_Integer place = 1; place <= count; ++place) {
    lua_rawgeti(lua, table, place);
    if (is_container(items.emplace_back(nested_value_at(lua, -1, depth + 1))))
      check_structure_bytes(nested_bytes += held_bytes(items.back()));
    lua_pop(lua, 1);
  }
  return items;
}

Value nested_value_at(lua_State* lua, int index, int depth) {
  switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return {};
    case LUA_TBOOLEAN: return lua_toboolean(lua, index) != 0;
    case LUA_TLIGHTUSERDATA: return entity_at(lua, index, "");
    case LUA_TNUMBER: {
      if (lua_isinteger(lua, index) != 0) return lua_tointeger(lua, index);
      // A whole float beyond fixed point is still good for an integer.
      const double number = lua_tonumber(lua, index);
      const bool large_whole =
          std::abs(number) >= 32768 && std::abs(number) < 0x1p53 && std::floor(number) == number;
      return large_whole ? Value(lua_tointeger(lua, index)) : number_value(number);
    }
    case LUA_TSTRING:
      Sandbox::of(lua).charge(lua_rawlen(lua, index));
      return std::string(text_of(lua, index));
    case LUA_TFUNCTION:
      fail("a function cannot be stored in the world: declare an action, and give its name");
    default: break;
  }
  if (userdata_type(lua, index) == Userdata::vec) return vec_at(lua, index, "a vec");
  if (userdata_type(lua, index) == Userdata::list && push_detached_items(lua, index)) {
    Value items = nested_value_at(lua, -1, depth);
    lua_pop(lua, 1);
    return items;
  }
  if (userdata_type(lua, index) == Userdata::list) {
    Value list = attached_value(lua, lua_absindex(lua, index));
    const std::uint64_t items = is_container(list) ? list.item_count() : 0;
    Sandbox::of(lua).charge(is_structure(list) ? held_bytes(list) / 2 : 8 * items);
    return list;
  }
  if (!lua_istable(lua, index))
    fail("a ", describe_value(lua, index), " cannot be stored in the world");
  return table_at(lua, lua_absindex(lua, index), depth);
}

}  // namespace

void refuse_without_world() {
  fail(
      "there is no world while the game is loading or migrating: do this in a hook, such as "
      "on_round");
}

Vec point_at(lua_State* lua, int index, std::string_view what) {
  if (lua_islightuserdata(lua, index)) return world_of(lua).position(entity_at(lua, index, what));
  if (userdata_type(lua, index) != Userdata::vec)
    refuse_value(lua, index, what, "a vec or an entity");
  return vec_at(lua, index, what);
}

Value value_at(lua_State* lua, int index) { return nested_value_at(lua, index, 0); }

List values_from(lua_State* lua, int first) {
  List values;
  for (int i = first; i <= lua_gettop(lua) && values.size() <= Limits::arguments; ++i)
    values.push_back(value_at(lua, i));
  Sandbox::of(lua).charge(20 + 20 * values.size());
  return values;
}

std::int64_t ticks_at(lua_State* lua, int index) {
  return ticks_in(number_at(lua, index, "the duration"), world_of(lua).rules().tick_rate);
}

std::uint16_t button_bit(const Game& game, std::string_view name) {
  const std::vector<Button>& buttons = game.presentation.buttons;
  for (std::size_t i = 0; i < buttons.size(); ++i) {
    if (!name.empty() && buttons[i].name.view() == name) return static_cast<std::uint16_t>(1U << i);
  }
  std::vector<std::string> known;
  known.reserve(buttons.size());
  for (const Button& button : buttons) known.push_back(button.name.str());
  fail("the game has no button ", quote(name), suggest(name, known));
}

}  // namespace sametick
