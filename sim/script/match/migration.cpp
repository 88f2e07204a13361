#include "sim/script/match/migration.hpp"

#include <utility>

#include "base/text/message.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/sandbox/key_order.hpp"

namespace sametick {
namespace {

// The engine calls a player's entity a seat, and scripts call it a player.
constexpr Name engine_name_of_player = "seat";
constexpr Name script_name_of_player = "player";

void push_raw_field(lua_State* lua, int table, const char* name) {
  lua_pushstring(lua, name);
  lua_rawget(lua, table);
}

void push_old_entity(lua_State* lua, EntityId id, const Name& kind,
                     const std::vector<SavedField>& states) {
  lua_newtable(lua);
  push_value(lua, id.value);
  lua_setfield(lua, -2, "id");
  push_text(lua, (kind == engine_name_of_player ? script_name_of_player : kind).view());
  lua_setfield(lua, -2, "kind");
  lua_newtable(lua);
  for (const SavedField& state : states) {
    push_text(lua, state.name);
    push_value(lua, state.value);
    lua_rawset(lua, -3);
  }
  lua_setfield(lua, -2, "states");
}

void read_new_entity(lua_State* lua, int entity, Name& kind, std::vector<SavedField>& states) {
  push_raw_field(lua, entity, "kind");
  const Name given = lua_isnil(lua, -1) ? Name() : name_at(lua, -1, "the kind");
  if (kind != engine_name_of_player || given != script_name_of_player) kind = given;
  push_raw_field(lua, entity, "states");
  if (!lua_istable(lua, -1)) refuse_value(lua, -1, "the states", "a table");
  // A state that was nil stays nil. One that the function has taken away gets its default, if any.
  std::erase_if(states, [](const SavedField& state) { return state.value.is_set(); });
  bool complete = true;
  for (const TableKey& key : plain_keys(lua, -1, complete)) {
    if (key.sort != TableKey::Sort::text) fail("the states must have names");
    key.push(lua);
    lua_rawget(lua, -2);
    std::erase_if(states, [&](const SavedField& state) { return state.name == key.text; });
    states.push_back({Name(key.text).str(), value_at(lua, -1)});
    lua_pop(lua, 1);
  }
}

/// Has the scripts run without a world, and leaves Lua's stack as it was.
class WithoutWorld {
 public:
  explicit WithoutWorld(Sandbox& sandbox)
      : sandbox_(sandbox),
        top_(lua_gettop(sandbox.lua())),
        context_(std::exchange(sandbox.context, nullptr)) {}
  WithoutWorld(const WithoutWorld&) = delete;
  WithoutWorld& operator=(const WithoutWorld&) = delete;
  ~WithoutWorld() {
    lua_settop(sandbox_.lua(), top_);
    sandbox_.context = context_;
  }

 private:
  Sandbox& sandbox_;
  int top_;
  ScriptContext* context_;
};

void call_migration(Sandbox& sandbox, int function, EntityId id, Name& kind,
                    std::vector<SavedField>& states) {
  lua_State* lua = sandbox.lua();
  const WithoutWorld scope(sandbox);
  lua_checkstack(lua, LUA_MINSTACK);
  push_old_entity(lua, id, kind, states);
  const int entity = lua_gettop(lua);
  sandbox.push_kept(function);
  lua_pushvalue(lua, entity);
  sandbox.call(1, 0);
  read_new_entity(lua, entity, kind, states);
}

}  // namespace

void run_migration(Sandbox& sandbox, int function, EntityId id, Name& kind,
                   std::vector<SavedField>& states) try {
  const Interpreter::Scope scope(sandbox);
  sandbox.renew_allowance();
  call_migration(sandbox, function, id, kind, states);
} catch (const std::runtime_error& error) {
  fail("the migration of ", kind.view(), " ", id.value, " has failed: ", error.what());
}

void migrate_saved(Sandbox& sandbox, int function, std::vector<Field>& saved) {
  std::vector<SavedField> states;
  states.reserve(saved.size());
  for (const Field& field : saved) states.push_back({field.name.str(), field.value});
  Name kind = engine_name_of_player;
  call_migration(sandbox, function, {}, kind, states);
  saved.clear();
  for (SavedField& state : states) saved.push_back({state.name, std::move(state.value)});
}

}  // namespace sametick
