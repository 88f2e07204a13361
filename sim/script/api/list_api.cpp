// States that are lists, maps or records. A script gets a handle that reads and writes the world,
// and not a copy, so that `player.bag[3].durability = 5` does what it says.

#include "base/text/message.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/sandbox/library.hpp"
#include "sim/script/sandbox/list_handle.hpp"

namespace sametick {
namespace {

/// What the attached list at an index stands for.
struct Attached {
  Attached(lua_State* lua, int list) : handle(part_of(lua, list)), path(path_of_list(lua, list)) {
    state = &world_of(lua).get(handle.entity, handle.state);
    for (const Value& key : path) inner = (&key == path.data() ? *state : inner).at(key);
  }

  /// Valid until the state is written.
  const Value& value() const { return path.empty() ? *state : inner; }
  bool is_map() const { return value().type() == Type::map; }
  std::size_t size() const { return is_container(value()) ? value().item_count() : 0; }

  const PartHandle& handle;
  List path;
  const Value* state = nullptr;
  Value inner;
};

/// Unset for what cannot be a key.
Value key_at(lua_State* lua, int index) {
  if (lua_islightuserdata(lua, index) || lua_type(lua, index) == LUA_TSTRING)
    return value_at(lua, index);
  int whole = 0;
  const lua_Integer integer =
      lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &whole) : 0;
  return whole != 0 ? Value(integer) : Value{};
}

/// Pushes an item of the attached list that is the first argument.
void push_item(lua_State* lua, const Value& key, const Value& item) {
  if (!is_container(item)) return push_value(lua, item);
  Sandbox::of(lua).charge(20);
  lua_pushvalue(lua, 1);
  enter_attached_list(lua, key);
}

/// Throws Error if it is a record without such a field.
void check_field(lua_State* lua, const Attached& map, const Value& key) {
  const StateSpec* spec = world_of(lua).state_spec(map.handle.entity, map.handle.state);
  for (const Value& step : map.path) spec = spec != nullptr ? part_spec(*spec, step) : nullptr;
  if (spec != nullptr) part_spec(*spec, key);
}

int read_item(lua_State* lua) {
  if (push_detached_items(lua, 1)) {
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
  }
  const Attached list(lua, 1);
  if (list.is_map()) {
    const Value key = key_at(lua, 2);
    const Value item = list.value().at(key);
    if (!item.is_set() && key.type() == Type::text) check_field(lua, list, key);
    push_item(lua, key, item);
    return 1;
  }
  if (lua_isnil(lua, 2) && Sandbox::of(lua).switches.values_act_as_tables()) return 1;
  // A number that is not whole gives 0 here, which is no place either.
  const std::int64_t place = lua_type(lua, 2) == LUA_TNUMBER
                                 ? lua_tointeger(lua, 2)
                                 : integer_at(lua, 2, "a place in a list");
  const std::size_t index = static_cast<std::size_t>(place) - 1;
  push_item(lua, index, index < list.size() ? list.value().item(index) : Value{});
  return 1;
}

void splice_list(lua_State* lua, int handle, std::int64_t place, std::int64_t removed,
                 int inserted) {
  const Attached list(lua, handle);
  if (list.is_map()) fail("only a list has places, and this is a map or a record");
  const auto first = static_cast<std::size_t>(place - 1);
  const int by = (inserted != 0 ? 1 : 0) - static_cast<int>(removed);
  // Only a list of maps shares the items that keep their places.
  const bool is_shared = list.size() > 0 && list.value().item(0).type() == Type::map;
  Sandbox::of(lua).charge(!is_shared ? 16 * list.size()
                                     : 200 + (by != 0 ? 8 * (list.size() - first) : 0));
  const Value item = inserted != 0 ? value_at(lua, inserted) : Value{};
  const Value old = removed != 0 ? list.value().at(first) : Value{};
  world_of(lua).splice_at(list.handle.entity, list.handle.state, list.path, first,
                          static_cast<std::size_t>(removed),
                          std::span(&item, inserted != 0 ? 1 : 0));
  if (is_container(old)) detach_item(lua, handle, first, old);
  if (by != 0) shift_items(lua, handle, first, by);
}

void write_entry(lua_State* lua, const Attached& map) {
  const Value key = key_at(lua, 2);
  if (!key.is_set()) refuse_value(lua, 2, "a key", "a string, a whole number or an entity");
  const Value item = value_at(lua, 3);
  const Value old = map.value().at(key);
  Sandbox::of(lua).charge(200 + (old.is_set() != item.is_set() ? 8 * map.size() : 0));
  List path = map.path;
  path.push_back(key);
  world_of(lua).set_at(map.handle.entity, map.handle.state, path, item);
  if (is_container(old)) detach_item(lua, 1, key, old);
}

/// As in `bag[1] = bag[1]`, which must not detach the item.
bool assigns_item_to_itself(lua_State* lua) {
  if (!is_attached_list(lua, 3)) return false;
  read_item(lua);
  const bool same = lua_rawequal(lua, 3, -1) != 0;
  lua_settop(lua, 3);
  return same;
}

int write_item(lua_State* lua) {
  if (push_detached_items(lua, 1)) {
    if (!key_at(lua, 2).is_set())
      refuse_value(lua, 2, "a key", "a string, a whole number or an entity");
    lua_insert(lua, 2);
    lua_rawset(lua, 2);
    return 0;
  }
  if (assigns_item_to_itself(lua)) return 0;
  const Attached list(lua, 1);
  if (list.is_map()) {
    write_entry(lua, list);
    return 0;
  }
  const std::int64_t place = integer_at(lua, 2, "a place in a list");
  const auto size = static_cast<std::int64_t>(list.size());
  const bool erases = lua_isnil(lua, 3);
  if (place < 1 || place > size + 1 || (erases && place < size))
    fail("a list cannot have a gap: it has ", size, " items, and the place is ", place);
  splice_list(lua, 1, place, place <= size ? 1 : 0, erases ? 0 : 3);
  return 0;
}

int count_items(lua_State* lua) {
  if (push_detached_items(lua, 1)) {
    lua_pushinteger(lua, static_cast<lua_Integer>(lua_rawlen(lua, -1)));
    return 1;
  }
  const Attached list(lua, 1);
  std::size_t count = list.is_map() ? 0 : list.size();
  while (list.is_map() && list.value().index_of(count + 1)) ++count;
  if (list.is_map()) Sandbox::of(lua).charge(8 * count);
  lua_pushinteger(lua, static_cast<lua_Integer>(count));
  return 1;
}

int next_item(lua_State* lua) {
  if (userdata_type(lua, 1) != Userdata::list) refuse_value(lua, 1, "what is iterated", "a list");
  lua_settop(lua, 2);
  if (push_detached_items(lua, 1)) {
    lua_replace(lua, 1);
    return ordered_next(lua);
  }
  const Attached list(lua, 1);
  std::size_t index = 0;
  if (!lua_isnil(lua, 2) && list.is_map()) {
    const Value last = key_at(lua, 2);
    index = list.value().keys_before(last) + (list.value().index_of(last) ? 1 : 0);
  } else if (!lua_isnil(lua, 2)) {
    index = static_cast<std::size_t>(integer_at(lua, 2, "a place in a list"));
  }
  if (index >= list.size()) return 0;
  const Value key = list.is_map() ? list.value().key(index) : Value(index);
  push_value(lua, list.is_map() ? key : Value(index + 1));
  push_item(lua, key, list.value().item(index));
  return 2;
}

/// Its upvalue is the iterator.
int each_item(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

}  // namespace

Value attached_value(lua_State* lua, int list) { return Attached(lua, list).value(); }

void open_list_api(Sandbox& sandbox) {
  lua_State* lua = sandbox.lua();
  lua_newtable(lua);
  add_functions(lua, std::array<NativeEntry, 3>{{{"__index", native<read_item>},
                                                 {"__len", native<count_items>},
                                                 {"__newindex", native<write_item>}}});
  push_native(lua, native<next_item>);
  name_native(lua, "list iterator");
  lua_pushcclosure(lua, native<each_item>, 1);
  lua_setfield(lua, -2, "__pairs");
  set_metatable_of(lua, Userdata::list);
  sandbox.splice_list = splice_list;
}

}  // namespace sametick
