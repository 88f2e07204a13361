// `pairs` and `next`, in the order of the keys. Lua's own order follows from hashes and addresses.

#include <array>
#include <optional>

#include "sim/script/sandbox/key_order.hpp"
#include "sim/script/sandbox/library.hpp"
#include "sim/script/sandbox/sandbox.hpp"
#include "sim/script/sandbox/stack.hpp"
#include "sim/script/sandbox/stock_library.hpp"

namespace sametick {
namespace {

// A list in Registry::listed_keys has two more items: the place of the key that was last given, and
// the place before which all keys have been removed.
constexpr lua_Integer last_given = 0;
constexpr lua_Integer removed_before = -1;

lua_Integer integer_in(lua_State* lua, int table, lua_Integer key) {
  lua_rawgeti(lua, table, key);
  const lua_Integer integer = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return integer;
}

/// Whether a list of keys has, at a place, the key at index 2. Place 0 stands for nil.
bool has_given_key_at(lua_State* lua, int keys, lua_Integer place) {
  if (place == 0) return lua_isnil(lua, 2);
  lua_rawgeti(lua, keys, place);
  const bool same =
      !lua_isnil(lua, -1) && !lua_isnil(lua, 2) &&
      (lua_rawequal(lua, 2, -1) != 0 || TableKey::at(lua, 2) == TableKey::at(lua, -1));
  lua_pop(lua, 1);
  return same;
}

/// Pushes the first key after a place that a table still has, and its value, and gives its place.
/// At the end it pushes nil, and gives nothing.
std::optional<lua_Integer> push_entry_after(lua_State* lua, int table, int keys,
                                            lua_Integer place) {
  for (; place < LUA_MAXINTEGER && lua_rawgeti(lua, keys, place + 1) != LUA_TNIL; lua_pop(lua, 2)) {
    ++place;
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, table) != LUA_TNIL) return place;
    Sandbox::of(lua).charge(2);
  }
  return std::nullopt;
}

/// How many keys of a sorted list come no later than the key at index 2.
lua_Integer places_up_to_given_key(lua_State* lua, int keys) {
  const TableKey given = TableKey::at(lua, 2);
  lua_Integer low = 0;
  for (auto high = static_cast<lua_Integer>(lua_rawlen(lua, keys)); low < high;) {
    const lua_Integer middle = (low + high + 1) / 2;
    lua_rawgeti(lua, keys, middle);
    Sandbox::of(lua).charge(4 + given.text.size() / 64);
    TableKey::at(lua, -1) <= given ? low = middle : high = middle - 1;
    lua_pop(lua, 1);
  }
  return low;
}

/// For one step, as in `next(t) == nil`, a look at each key costs less than sorting them.
int next_by_search(lua_State* lua) {
  const std::optional<TableKey> given =
      lua_isnil(lua, 2) ? std::nullopt : std::optional(TableKey::at(lua, 2));
  std::optional<TableKey> least;
  std::uint64_t work = 0;
  lua_settop(lua, 2);
  lua_settop(lua, 4);
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    const TableKey key = TableKey::at(lua, -2);
    work += 4 + key.text.size() / 32;
    if ((given && key <= *given) || (least && key >= *least)) continue;
    least = key;
    lua_copy(lua, -2, 3);
    lua_copy(lua, -1, 4);
  }
  Sandbox::of(lua).charge(work);
  return least ? 2 : 1;
}

/// Takes a list, and one of its keys or nil.
int next_item_of_list(lua_State* lua) {
  luaL_getmetafield(lua, 1, "__pairs");
  lua_pushvalue(lua, 1);
  Sandbox::of(lua).call(1, 2);
  lua_pushvalue(lua, 2);
  Sandbox::of(lua).call(2, 2);
  return lua_isnil(lua, -2) ? 1 : 2;
}

}  // namespace

/// A table that is stepped through without gaining a key is sorted once.
int ordered_next(lua_State* lua) {
  lua_settop(lua, 2);
  if (userdata_type(lua, 1) == Userdata::list) return next_item_of_list(lua);
  if (!lua_istable(lua, 1)) refuse_value(lua, 1, "what is iterated", "a table");
  Sandbox& sandbox = Sandbox::of(lua);
  constexpr int listed = 3;
  constexpr int keys = 4;
  sandbox.push(Registry::listed_keys);
  lua_pushvalue(lua, 1);
  const bool is_known =
      lua_rawget(lua, listed) != LUA_TNIL && sandbox.header_at(1).keys_are_listed != 0;
  if (!is_known || !lua_istable(lua, keys)) {
    is_known ? push_sorted_keys(lua, 1) : lua_pushboolean(lua, 1);
    lua_replace(lua, keys);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, keys);
    lua_rawset(lua, listed);
    sandbox.header_at(1).keys_are_listed = 1;
    sandbox.has_listed_keys = true;
    if (!is_known) return next_by_search(lua);
  }

  const bool starts = lua_isnil(lua, 2);
  lua_Integer place = integer_in(lua, keys, starts ? removed_before : last_given);
  if (!starts && !has_given_key_at(lua, keys, place)) place = places_up_to_given_key(lua, keys);
  const std::optional<lua_Integer> found = push_entry_after(lua, 1, keys, place);
  if (!found) return 1;
  lua_pushinteger(lua, *found);
  lua_rawseti(lua, keys, last_given);
  if (starts) {
    lua_pushinteger(lua, *found - 1);
    lua_rawseti(lua, keys, removed_before);
  }
  return 2;
}

namespace {

/// Its upvalues are the table, its keys as they were, and how many of those are done. Given a table
/// and a key other than its last, it acts as `next`, which is what Lua's own `pairs` returns.
int next_pair(lua_State* lua) {
  const lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
  const bool is_given_a_table = lua_istable(lua, 1);
  lua_settop(lua, 2);
  if (is_given_a_table && (lua_rawequal(lua, 1, lua_upvalueindex(1)) == 0 ||
                           !has_given_key_at(lua, lua_upvalueindex(2), done)))
    return ordered_next(lua);
  const std::optional<lua_Integer> found =
      push_entry_after(lua, lua_upvalueindex(1), lua_upvalueindex(2), done);
  if (!found) return 1;
  lua_pushinteger(lua, *found);
  lua_replace(lua, lua_upvalueindex(3));
  return 2;
}

int ordered_pairs(lua_State* lua) {
  if (!lua_istable(lua, 1)) refuse_value(lua, 1, "what is iterated", "a table");
  lua_pushvalue(lua, 1);
  push_sorted_keys(lua, 1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, native<next_pair>, 3);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

int any_pairs(lua_State* lua) {
  lua_settop(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") == LUA_TNIL) return native<ordered_pairs>(lua);
  lua_insert(lua, 1);
  lua_call(lua, 1, 3);
  return 3;
}

/// Its upvalue is the iterator.
int start_ipairs(lua_State* lua) {
  luaL_checkany(lua, 1);
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, 1);
  lua_pushinteger(lua, 0);
  return 3;
}

}  // namespace

IteratorType pairs_iterator() { return {"pairs", native<next_pair>, "tti"}; }

void add_iteration(lua_State* lua) {
  add_functions(lua, std::array<NativeEntry, 2>{
                         {{"next", native<ordered_next>}, {"pairs", unwinding<any_pairs>}}});
  copy_stock_functions(lua, luaopen_base, std::array{"ipairs"}, Cost::fixed);
  lua_getfield(lua, -1, "ipairs");
  lua_pushnil(lua);
  lua_call(lua, 1, 1);
  make_closure(lua);
  name_native(lua, "ipairs iterator");
  lua_pushcclosure(lua, start_ipairs, 1);
  lua_setfield(lua, -2, "ipairs");
}

}  // namespace sametick
