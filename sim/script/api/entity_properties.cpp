#include <cmath>

#include "sim/script/api/entity_members.hpp"

namespace sametick {
namespace {

template <auto Get>
void read_value(lua_State* lua, World& world, EntityId id) {
  push_value(lua, (world.*Get)(id));
}

template <auto Set, auto Read>
void write_value(lua_State* lua, World& world, EntityId id, int value) {
  (world.*Set)(id, Read(lua, value, "the new value"));
}

template <auto Member>
void read_player(lua_State* lua, World& world, EntityId id) {
  push_value(lua, world.player(id).*Member);
}

template <Userdata Part>
void read_handle(lua_State* lua, World& world, EntityId id) {
  if (Part == Userdata::body && !world.body(id)) {
    lua_pushnil(lua);
  } else {
    push_part(lua, {Part, id});
  }
}

template <Userdata Part>
void write_handle(lua_State* lua, World& world, EntityId id, int value) {
  change_part(world, id, Part, CopiedValue::at(lua, value));
}

template <auto Get>
void read_stick(lua_State* lua, World& world, EntityId id) {
  push_vec(lua, (world.input(id).held.*Get)());
}

template <auto Set>
void write_stick(lua_State* lua, World& world, EntityId id, int value) {
  Input input = world.input(id).held;
  (input.*Set)(lua_isnil(lua, value) ? Vec{} : vec_at(lua, value, "the new value"));
  world.set_input(id, input);
}

void read_id(lua_State* lua, World& /*world*/, EntityId id) { push_value(lua, id.value); }
void read_kind(lua_State* lua, World& world, EntityId id) {
  push_text(lua, world.kind(id).name.view());
}
void read_team(lua_State* lua, World& world, EntityId id) {
  push_value(lua, world.team(id).empty() ? Value{} : world.team(id));
}
void read_owner(lua_State* lua, World& world, EntityId id) {
  push_entity(lua, world.alive(world.owner(id)) ? world.owner(id) : EntityId{});
}

void write_team(lua_State* lua, World& world, EntityId id, int value) {
  world.set_team(id, lua_isnil(lua, value) ? Name() : name_at(lua, value, "a team"));
}

void write_facing(lua_State* lua, World& world, EntityId id, int value) {
  world.set_facing(id, to_fixed(std::fmod(number_at(lua, value, "an angle"), 1), "an angle"));
}

void write_forward(lua_State* lua, World& world, EntityId id, int value) {
  const Vec way = pointing(lua_vec_at(lua, value, "a direction"));
  if (way != Vec{}) world.set_facing(id, angle(way));
}

constexpr std::array<EntityProperty, 21> properties_of_entities{{
    {"id", read_id},
    {"kind", read_kind},
    {"alive", read_value<&World::alive>},
    {"position", read_value<&World::position>, write_value<&World::teleport, point_at>},
    {"velocity", read_value<&World::velocity>, write_value<&World::set_velocity, vec_at>},
    {"force", read_value<&World::force>, write_value<&World::set_force, vec_at>},
    {"facing", read_value<&World::facing>, write_facing},
    {"forward", read_value<&World::forward>, write_forward},
    {"move", read_stick<&Input::move>, write_stick<&Input::set_move>},
    {"aim", read_stick<&Input::aim>, write_stick<&Input::set_aim>},
    {"owner", read_owner, write_value<&World::set_owner, entity_or_nil_at>},
    {"player", read_value<&World::seat_of>},
    {"team", read_team, write_team},
    {"visible", read_value<&World::visible>, write_value<&World::set_visible, flag_at>},
    {"active", read_value<&World::active>, write_value<&World::set_active, flag_at>},
    {"collidable", read_value<&World::collidable>, write_value<&World::set_collidable, flag_at>},
    {"asleep", read_value<&World::asleep>},
    {"waking_radius", read_value<&World::waking_radius>,
     write_value<&World::set_waking_radius, fixed_at>},
    {"look", read_handle<Userdata::look>, write_handle<Userdata::look>},
    {"body", read_handle<Userdata::body>, write_handle<Userdata::body>},
    {"controller", read_handle<Userdata::controller>, write_handle<Userdata::controller>},
}};

constexpr std::array<EntityProperty, 5> properties_of_players{{
    {"name", read_player<&Player::name>},
    {"bot", read_player<&Player::bot>},
    {"identity", read_player<&Player::identity>},
    {"sight", read_player<&Player::sight>, write_value<&World::set_sight, fixed_at>},
    {"entity", read_value<&World::controlled_by>, write_value<&World::control, entity_or_nil_at>},
}};

}  // namespace

std::span<const EntityProperty> entity_properties() { return properties_of_entities; }
std::span<const EntityProperty> player_properties() { return properties_of_players; }

}  // namespace sametick
