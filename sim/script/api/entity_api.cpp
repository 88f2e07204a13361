// How `entity.name` is looked up: among the engine's fields and methods, and then among the states.

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/entity_members.hpp"
#include "sim/script/sandbox/key_order.hpp"
#include "sim/script/sandbox/list_handle.hpp"

namespace sametick {
namespace {

/// Where the registry keeps the two tables of members, which map a name to a method or a property.
/// The first also gains the number of each state's handle, once a script has used that state. That
/// keeps the state's name alive for the MemberCache.
constexpr lua_Integer entity_members_key = -100;
constexpr lua_Integer player_members_key = -101;

bool is_seat(const World& world, EntityId id) { return &world.kind(id) == &world.rules().seat; }

std::vector<std::string> member_names(bool of_player) {
  std::vector<std::string> names;
  for (const EntityProperty& property : of_player ? player_properties() : entity_properties())
    names.emplace_back(property.name);
  for (const NativeEntry& method : of_player ? player_methods() : entity_methods())
    names.emplace_back(method.name);
  return names;
}

[[noreturn]] void refuse_member(const World& world, EntityId id, std::string_view name) {
  const bool seat = is_seat(world, id);
  if (!seat && is_entity_member(name, true))
    fail("only a player has ", quote(name), ", and this is ",
         id == world.match() ? "the match" : "an entity: go by its `player`");
  std::vector<std::string> known = member_names(false);
  if (seat) {
    const std::vector<std::string> more = member_names(true);
    known.insert(known.end(), more.begin(), more.end());
  }
  for (const StateSpec& state : world.kind(id).states) known.push_back(state.name.str());
  const std::string subject = seat ? "a player"
                              : id == world.match()
                                  ? "the match"
                                  : join_text("kind ", quote(world.kind(id).name.view()));
  fail(subject, " has no state ", quote(name), suggest(name, known));
}

/// Pushes what a table has under a key, and returns its type.
int push_member(lua_State* lua, int table, int key) {
  lua_pushvalue(lua, key);
  return lua_rawget(lua, table);
}

/// Leaves what the table of members has for the key on the stack.
Member learn_member(lua_State* lua, ScriptContext& context, EntityId id, int members, int key) {
  const std::string_view name = text_at(lua, key, "a field of an entity");
  const int type = push_member(lua, members, key);
  Member member;
  if (type == LUA_TLIGHTUSERDATA) {
    member.property = static_cast<const EntityProperty*>(lua_touserdata(lua, -1));
  } else if (type == LUA_TNUMBER) {
    member.state = {static_cast<std::uint32_t>(lua_tointeger(lua, -1))};
  } else if (type == LUA_TNIL && name.size() <= Name::max_bytes && context.world.has(id, name)) {
    member.state = context.world.state_handle(name);
    lua_pushvalue(lua, key);
    lua_pushinteger(lua, member.state.number);
    lua_rawset(lua, members);
  } else {
    return member;
  }
  context.members.add(lua_topointer(lua, key), member);
  return member;
}

/// With neither a property nor a value, it is a method, and that has been pushed.
struct FoundMember : Member {
  const Value* value = nullptr;
};

FoundMember look_among_players(lua_State* lua, const World& world, EntityId id, int key) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, player_members_key);
  if (!is_seat(world, id) || push_member(lua, -2, key) == LUA_TNIL)
    refuse_member(world, id, text_of(lua, key));
  return {{static_cast<const EntityProperty*>(lua_touserdata(lua, -1))}};
}

inline FoundMember look_up(lua_State* lua, ScriptContext& context, EntityId id, int members,
                           int key) {
  const Member* known =
      lua_type(lua, key) == LUA_TSTRING ? context.members.find(lua_topointer(lua, key)) : nullptr;
  const Member member = known != nullptr ? *known : learn_member(lua, context, id, members, key);
  if (member.state.number != 0) {
    if (const Value* value = context.world.find(id, member.state)) return {member, value};
  } else if (member.property != nullptr || lua_isfunction(lua, -1)) {
    return {member};
  }
  return look_among_players(lua, context.world, id, key);
}

/// Its upvalue is the table of members.
int read_field(lua_State* lua) {
  ScriptContext& context = context_of(lua);
  const EntityId id = entity_at(lua, 1, "");
  const FoundMember member = look_up(lua, context, id, lua_upvalueindex(1), 2);
  if (member.value == nullptr) {
    if (member.property != nullptr) member.property->read(lua, context.world, id);
    return 1;
  }
  const Value& value = *member.value;
  if (value.type() >= Type::list) {
    push_attached_list(lua, id, text_of(lua, 2));
  } else if (value.type() == Type::entity && !context.world.alive(value.entity())) {
    lua_pushnil(lua);
  } else {
    push_value(lua, value);
  }
  return 1;
}

void set_field(lua_State* lua, ScriptContext& context, EntityId id, int members, int key,
               int value) {
  const FoundMember member = look_up(lua, context, id, members, key);
  if (member.value != nullptr) {
    const bool is_its_own_list = member.value->type() >= Type::list &&
                                 is_attached_list(lua, value) && part_of(lua, value).entity == id &&
                                 part_of(lua, value).state.view() == text_of(lua, key) &&
                                 path_of_list(lua, value).empty();
    if (!is_its_own_list) context.world.set(id, member.state, value_at(lua, value));
    return;
  }
  if (member.property == nullptr || member.property->write == nullptr)
    fail(quote(text_of(lua, key)), " cannot be set");
  try {
    member.property->write(lua, context.world, id, value);
  } catch (const Error& error) {
    fail(member.property->name, ": ", error.what());
  }
}

/// Its upvalue is the table of members.
int write_field(lua_State* lua) {
  set_field(lua, context_of(lua), entity_at(lua, 1, ""), lua_upvalueindex(1), 2, 3);
  return 0;
}

// Most accesses are of a number in a state that the script has used before. Those need no
// allocation and no check of a limit, so they are tried first, straight on Lua's stack. Whatever
// does not go through is done again by the general function, which also words the error.

/// `entity` is followed on the stack by the key.
inline StateHandle known_state(const ScriptContext* context, const lua_internals::Slot* entity) {
  using lua_internals::Slot;
  if (context == nullptr || entity[0].tag != Slot::entity_tag ||
      entity[1].tag != Slot::short_string_tag)
    return {};
  const Member* member = context->members.find(std::bit_cast<const void*>(entity[1].bits));
  return member != nullptr ? member->state : StateHandle{};
}

bool read_number(lua_State* lua, const ScriptContext* context) noexcept try {
  using lua_internals::Slot;
  const Slot* const entity = lua_internals::top(lua) - 2;
  const StateHandle state = known_state(context, entity);
  const Value* value = state.number != 0 ? context->world.find({entity->bits}, state) : nullptr;
  const Type type = value != nullptr ? value->type() : Type::unset;
  if (type == Type::integer) {
    lua_internals::push(lua, static_cast<std::uint64_t>(value->integer()), Slot::integer_tag);
  } else if (type == Type::fixed) {
    lua_pushnumber(lua, static_cast<double>(value->steps()) / Fixed::scale);
  }
  return type == Type::integer || type == Type::fixed;
} catch (const std::exception&) {
  return false;
}

bool write_integer(lua_State* lua, const ScriptContext* context) noexcept try {
  using lua_internals::Slot;
  const Slot* const entity = lua_internals::top(lua) - 3;
  const StateHandle state = known_state(context, entity);
  if (state.number == 0 || entity[2].tag != Slot::integer_tag) return false;
  context->world.set({entity->bits}, state, static_cast<std::int64_t>(entity[2].bits));
  return true;
} catch (const std::exception&) {
  return false;
}

int index_entity(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  if (!read_number(lua, sandbox.context)) return native<read_field>(lua);
  sandbox.work_left -= ScriptLimits::work_per_call;
  return 1;
}

int assign_to_entity(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  if (!write_integer(lua, sandbox.context)) return native<write_field>(lua);
  if (sandbox.services.observer != nullptr) sandbox.services.observer->after_native(sandbox);
  sandbox.work_left -= ScriptLimits::work_per_call;
  return 0;
}

void keep_members(lua_State* lua, lua_Integer key, std::span<const EntityProperty> properties,
                  std::span<const NativeEntry> methods) {
  lua_newtable(lua);
  add_functions(lua, methods);
  name_natives(lua, key == player_members_key ? "Player:" : "Entity:", methods);
  for (const EntityProperty& property : properties) {
    lua_pushlightuserdata(lua, const_cast<EntityProperty*>(&property));
    lua_setfield(lua, -2, property.name);
  }
  lua_rawseti(lua, LUA_REGISTRYINDEX, key);
}

}  // namespace

EntityId spawn_with_fields(lua_State* lua, const Name& kind, Vec position, int fields) {
  World& world = world_of(lua);
  const bool has_fields = !lua_isnoneornil(lua, fields);
  if (has_fields && !lua_istable(lua, fields)) refuse_value(lua, fields, "the fields", "a table");
  bool complete = true;
  const std::vector<TableKey> keys =
      has_fields ? plain_keys(lua, fields, complete) : std::vector<TableKey>();
  if (!complete) fail("the fields must have names");
  const EntityId id = world.spawn(kind, position);
  Sandbox::of(lua).charge(200 + 10 * world.states(id).size());
  lua_rawgeti(lua, LUA_REGISTRYINDEX, entity_members_key);
  const int top = lua_gettop(lua);
  try {
    for (const TableKey& key : keys) {
      key.push(lua);
      lua_pushvalue(lua, -1);
      lua_rawget(lua, fields);
      set_field(lua, context_of(lua), id, top, top + 1, top + 2);
      lua_settop(lua, top);
    }
  } catch (const Error&) {
    world.destroy(id);
    throw;
  }
  lua_pop(lua, 1);
  return id;
}

void open_entity_api(Sandbox& sandbox) {
  lua_State* lua = sandbox.lua();
  keep_members(lua, entity_members_key, entity_properties(), entity_methods());
  keep_members(lua, player_members_key, player_properties(), player_methods());
  // All light userdata share one metatable.
  push_entity(lua, EntityId::from_parts(0, 0));
  lua_newtable(lua);
  for (const NativeEntry& event :
       {NativeEntry{"__index", index_entity}, {"__newindex", assign_to_entity}}) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, entity_members_key);
    lua_pushcclosure(lua, event.function, 1);
    lua_setfield(lua, -2, event.name);
  }
  hide_metatable(lua);
  lua_setmetatable(lua, -2);
  sandbox.set_global("match");
}

bool is_entity_member(std::string_view name, bool of_player) {
  const std::vector<std::string> names = member_names(of_player);
  return std::find(names.begin(), names.end(), name) != names.end() ||
         (of_player && is_entity_member(name, false));
}

std::vector<std::string> entity_api_names() {
  std::vector<std::string> names;
  for (const EntityProperty& property : entity_properties())
    names.push_back(join_text("Entity.", property.name));
  for (const NativeEntry& method : entity_methods())
    names.push_back(join_text("Entity:", method.name));
  for (const EntityProperty& property : player_properties())
    names.push_back(join_text("Player.", property.name));
  for (const NativeEntry& method : player_methods())
    names.push_back(join_text("Player:", method.name));
  return names;
}

}  // namespace sametick
