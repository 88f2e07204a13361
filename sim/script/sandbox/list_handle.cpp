// Whether a list that no script holds is still there depends on the collector, so nothing here is
// charged for.

#include "sim/script/sandbox/list_handle.hpp"

#include "sim/core/values/structure.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick {
namespace {

/// The user values of a list. It has only the first once it is detached.
enum UserValue : std::uint8_t {
  items_value = 1,
  /// A weak table of the lists that are attached within it, by their keys.
  within_value,
  parent_value,
  key_value,
};
static_assert(key_value == list_user_values);

/// Runs work that depends on what scripts happen to hold.
template <typename Work>
void free_of_charge(lua_State* lua, const Work& work) {
  Sandbox& sandbox = Sandbox::of(lua);
  const std::int64_t work_before = sandbox.work_left;
  sandbox.without_refusals([&] {
    lua_checkstack(lua, 2 * LUA_MINSTACK);
    work();
  });
  sandbox.work_left = work_before;
}

/// Pushes the list that is attached within another under a key, or nil, and returns which.
bool push_list_within(lua_State* lua, int list, const Value& key) {
  if (lua_getiuservalue(lua, list, within_value) == LUA_TNIL) return false;
  push_value(lua, key);
  lua_rawget(lua, -2);
  lua_replace(lua, -2);
  return !lua_isnil(lua, -1);
}

/// Detaches the list on top of the stack. Whatever lies within it becomes a detached list too, so
/// that no script can tell which of those it still held.
void detach_top(lua_State* lua, const Value& items) {
  const int list = lua_gettop(lua);
  const bool is_map = items.type() == Type::map;
  lua_createtable(lua, is_map ? 0 : static_cast<int>(items.item_count()), 0);
  for (std::size_t index = 0; index < items.item_count(); ++index) {
    const Value item = items.item(index);
    push_value(lua, is_map ? items.key(index) : Value(index + 1));
    if (!is_container(item)) {
      push_value(lua, item);
    } else if (!push_list_within(lua, list, is_map ? items.key(index) : Value(index))) {
      lua_pop(lua, 1);
      push_part(lua, part_of(lua, list));
    }
    if (is_container(item)) detach_top(lua, item);
    lua_rawset(lua, list + 1);
  }
  lua_setiuservalue(lua, list, items_value);
  for (const UserValue link : {within_value, parent_value, key_value}) {
    lua_pushnil(lua);
    lua_setiuservalue(lua, list, link);
  }
}

lua_Integer list_key(lua_State* lua, EntityId entity, const Name& state) {
  return Sandbox::of(lua).hidden_hash(entity.value, state.hash());
}

}  // namespace

void push_attached_list(lua_State* lua, EntityId entity, const Name& state) {
  Sandbox& sandbox = Sandbox::of(lua);
  const lua_Integer key = list_key(lua, entity, state);
  sandbox.push(Registry::attached_lists);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
    const std::int64_t work_before = sandbox.work_left;
    lua_pop(lua, 1);
    push_part(lua, {Userdata::list, entity, state});
    if (sandbox.switches.values_act_as_tables()) {
      lua_pushvalue(lua, -1);
      lua_rawseti(lua, -3, key);
    }
    sandbox.work_left = work_before;
  }
  lua_replace(lua, -2);
}

void enter_attached_list(lua_State* lua, const Value& key) {
  const int list = lua_gettop(lua);
  if (!push_list_within(lua, list, key)) {
    free_of_charge(lua, [&] {
      if (lua_getiuservalue(lua, list, within_value) == LUA_TNIL) {
        lua_newtable(lua);
        Sandbox::of(lua).push(Registry::attached_lists);
        lua_getmetatable(lua, -1);
        lua_setmetatable(lua, -3);
        lua_pop(lua, 1);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, list, within_value);
      }
      push_value(lua, key);
      push_part(lua, part_of(lua, list));
      lua_pushvalue(lua, list);
      lua_setiuservalue(lua, -2, parent_value);
      lua_pushvalue(lua, -2);
      lua_setiuservalue(lua, -2, key_value);
      lua_copy(lua, -1, list + 1);
      lua_rawset(lua, -3);
      lua_settop(lua, list + 1);
    });
  }
  lua_replace(lua, list);
}

List path_of_list(lua_State* lua, int list) {
  const int top = lua_gettop(lua);
  List path;
  for (lua_pushvalue(lua, list); lua_getiuservalue(lua, top + 1, key_value) != LUA_TNIL;) {
    path.insert(path.begin(), lua_isinteger(lua, -1) != 0 ? Value(lua_tointeger(lua, -1))
                              : lua_islightuserdata(lua, -1)
                                  ? Value(entity_at(lua, -1, ""))
                                  : Value(std::string(text_of(lua, -1))));
    lua_getiuservalue(lua, top + 1, parent_value);
    lua_replace(lua, top + 1);
    lua_settop(lua, top + 1);
  }
  lua_settop(lua, top);
  return path;
}

void detach_list(lua_State* lua, EntityId entity, const Name& state, const Value& items) {
  const lua_Integer key = list_key(lua, entity, state);
  free_of_charge(lua, [&] {
    Sandbox::of(lua).push(Registry::attached_lists);
    if (lua_rawgeti(lua, -1, key) != LUA_TNIL) {
      detach_top(lua, items);
      lua_pushnil(lua);
      lua_rawseti(lua, -3, key);
    }
    lua_pop(lua, 2);
  });
}

void detach_item(lua_State* lua, int list, const Value& key, const Value& items) {
  const int top = lua_gettop(lua);
  free_of_charge(lua, [&] {
    if (!push_list_within(lua, list, key)) return;
    detach_top(lua, items);
    lua_getiuservalue(lua, list, within_value);
    push_value(lua, key);
    lua_pushnil(lua);
    lua_rawset(lua, -3);
  });
  lua_settop(lua, top);
}

void shift_items(lua_State* lua, int list, std::size_t first, int by) {
  const int top = lua_gettop(lua);
  free_of_charge(lua, [&] {
    if (lua_getiuservalue(lua, list, within_value) == LUA_TNIL) return;
    const int old = top + 1;
    const int shifted = top + 2;
    lua_newtable(lua);
    lua_getmetatable(lua, old);
    lua_setmetatable(lua, shifted);
    for (lua_pushnil(lua); lua_next(lua, old) != 0;) {
      const lua_Integer was = lua_tointeger(lua, -2);
      const lua_Integer index = was >= static_cast<lua_Integer>(first) ? was + by : was;
      lua_pushinteger(lua, index);
      lua_setiuservalue(lua, -2, key_value);
      lua_rawseti(lua, shifted, index);
    }
    lua_setiuservalue(lua, list, within_value);
  });
  lua_settop(lua, top);
}

bool push_detached_items(lua_State* lua, int list) {
  if (lua_getiuservalue(lua, list, items_value) == LUA_TTABLE) return true;
  lua_pop(lua, 1);
  return false;
}

bool is_attached_list(lua_State* lua, int index) {
  if (userdata_type(lua, index) != Userdata::list) return false;
  const bool detached = push_detached_items(lua, index);
  if (detached) lua_pop(lua, 1);
  return !detached;
}

}  // namespace sametick
