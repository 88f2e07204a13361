#pragma once

#include <sametick/sim/world.hpp>

#include "sim/script/api/api_names.hpp"
#include "sim/script/api/member_cache.hpp"
#include "sim/script/game/game.hpp"
#include "sim/script/sandbox/copied_value.hpp"
#include "sim/script/sandbox/sandbox.hpp"

// The run-time half of the Lua API, and what its files share.

namespace sametick {

/// What a running script acts on.
struct ScriptContext {
  World& world;
  const Game& game;
  MemberCache members;
};

[[noreturn]] void refuse_without_world();

/// Both of these throw Error while the game is loading.
inline ScriptContext& context_of(lua_State* lua) {
  ScriptContext* context = Sandbox::of(lua).context;
  if (context == nullptr) refuse_without_world();
  return *context;
}
inline World& world_of(lua_State* lua) { return context_of(lua).world; }

/// Gives a sandbox `vec`, `world`, `match`, and the fields and methods of entities.
void open_world_api(Sandbox& sandbox);
void open_vec_api(Sandbox& sandbox);
void open_entity_api(Sandbox& sandbox);
void open_part_api(Sandbox& sandbox);

/// Whether an entity of any kind, or a player, has a field or method that a state would collide
/// with.
bool is_entity_member(std::string_view name, bool of_player);

/// Reads a vec, or the position of an entity.
Vec point_at(lua_State* lua, int index, std::string_view what);
/// Reads a value for a state, an argument or a field of an event.
Value value_at(lua_State* lua, int index);
/// What the attached list, map or record at an index stands for.
Value attached_value(lua_State* lua, int list);
void open_list_api(Sandbox& sandbox);
/// The values from an index to the top of the stack.
List values_from(lua_State* lua, int first);
std::int64_t ticks_at(lua_State* lua, int index);
/// The bit of the button that a string names.
std::uint16_t button_bit(const Game& game, std::string_view name);

/// Spawns, and then sets the fields of the table at an index, if there is one.
EntityId spawn_with_fields(lua_State* lua, const Name& kind, Vec position, int fields);
/// Changes an entity's look, body or controller by the fields of a table.
void change_part(World& world, EntityId id, Userdata part, const CopiedValue& changes);

// The same tables declare a kind's parts. Each reads the fields that it knows.
void read_look(Look& look, Fields& fields);
void read_body(Body& body, Fields& fields);
void read_controller(Controller& controller, Fields& fields);

}  // namespace sametick
