#pragma once

#include <sametick/sim/world.hpp>

#include "sim/script/api_names.hpp"
#include "sim/script/datum.hpp"
#include "sim/script/game.hpp"
#include "sim/script/sandbox.hpp"

// The run-time half of the Lua API, and what its files share.

namespace sametick {

struct Stage {
  World& world;
  const Game& game;
};

/// Both throw Error while the game is loading.
Stage& stage_of(lua_State* lua);
inline World& world_of(lua_State* lua) { return stage_of(lua).world; }

/// Gives a sandbox `vec`, `world`, `match`, and the fields and methods of entities.
void open_world_api(Sandbox& sandbox);
void open_vec_api(Sandbox& sandbox);
void open_entity_api(Sandbox& sandbox);
void open_part_api(Sandbox& sandbox);

/// Whether an entity of any kind, or a player, has a field or method that a state would collide
/// with.
bool is_entity_member(std::string_view name, bool of_player);

/// A vec, or an entity for its position.
Vec point_at(lua_State* lua, int index, std::string_view what);
/// For a state, an argument or a field of an event.
Value value_at(lua_State* lua, int index);
/// All from an index up.
List values_from(lua_State* lua, int first);
std::int64_t ticks_at(lua_State* lua, int index);
/// The bit of the button that a string names.
std::uint16_t button_bit(const Game& game, std::string_view name);
/// A vector of the same direction, as long as fixed point can tell it best.
Vec pointing(LuaVec vector);

/// Spawns, and then sets the fields of the table at an index, if there is one.
EntityId spawn_with_fields(lua_State* lua, const Name& kind, Vec position, int fields);
/// Draws as `math.random` does, with the arguments from an index up.
int push_random(lua_State* lua, const Name& stream, int first);
/// In the list at an index, takes out so many items at a place and puts in the value at `inserted`,
/// unless that is 0.
void splice_list(lua_State* lua, int list, std::int64_t place, std::int64_t removed, int inserted);
/// Changes an entity's look, body or controller by the fields of a table.
void change_part(World& world, EntityId id, Userdata part, const Datum& changes);

// The same tables declare a kind's parts. Each reads the fields that it knows.
void read_look(Look& look, Fields& fields);
void read_body(Body& body, Fields& fields);
void read_controller(Controller& controller, Fields& fields);

}  // namespace sametick
