// `world`: spawning, queries, tiles, chance, events and the end of a round.

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/game/round_state.hpp"
#include "sim/script/game/spawn_points.hpp"
#include "sim/script/sandbox/key_order.hpp"

namespace sametick {
namespace {

int answer(lua_State* lua, const Value& value) {
  push_value(lua, value);
  return 1;
}

int answer_ids(lua_State* lua, std::span<const EntityId> ids) {
  Sandbox::of(lua).charge(8 * ids.size());
  lua_createtable(lua, static_cast<int>(ids.size()), 0);
  lua_Integer place = 0;
  for (const EntityId id : ids) {
    push_entity(lua, id);
    lua_rawseti(lua, -2, ++place);
  }
  return 1;
}

Name optional_name_at(lua_State* lua, int index, std::string_view what) {
  return lua_isnoneornil(lua, index) ? Name() : name_at(lua, index, what);
}

/// A query about an entity, which is then its first argument, never finds that entity.
Filter filter_at(lua_State* lua, int index) {
  Filter filter{.except = lua_islightuserdata(lua, 1) ? entity_at(lua, 1, "") : EntityId{}};
  if (!lua_istable(lua, index)) {
    filter.kind = optional_name_at(lua, index, "a filter that is no table");
    return filter;
  }
  const auto read_field = [&] {
    const std::string_view key = text_at(lua, -2, "a field of a filter");
    if (key == "kind") {
      filter.kind = name_at(lua, -1, key);
    } else if (key == "team") {
      filter.team = name_at(lua, -1, key);
    } else if (key == "except_team") {
      filter.except_team = name_at(lua, -1, key);
    } else if (key == "except") {
      filter.except = entity_at(lua, -1, key);
    } else if (key == "in_sight") {
      filter.in_sight = flag_at(lua, -1, key);
    } else if (key == "seen_by") {
      filter.seen_by = entity_at(lua, -1, key);
    } else {
      const std::vector<std::string> known{"except", "except_team", "in_sight",
                                           "kind",   "seen_by",     "team"};
      fail("a filter has no ", quote(key), suggest(key, known));
    }
  };
  try {
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) read_field();
  } catch (const Error&) {
    // Which of two mistakes is reported must not depend on Lua's own order of the keys.
    push_sorted_keys(lua, index);
    for (lua_Integer place = 1; lua_rawgeti(lua, -1, place) != LUA_TNIL; lua_pop(lua, 2), ++place) {
      lua_pushvalue(lua, -1);
      lua_rawget(lua, index);
      read_field();
    }
    throw;
  }
  return filter;
}

// Arguments are read one statement at a time: which of two mistakes is reported must not depend on
// the order in which a compiler evaluates the arguments of a call.

int world_spawn(lua_State* lua) {
  const Name kind = name_at(lua, 1, "the kind");
  const Vec position = lua_isnoneornil(lua, 2) ? Vec{} : point_at(lua, 2, "the position");
  return answer(lua, spawn_with_fields(lua, kind, position, 3));
}

int world_clear(lua_State* lua) {
  world_of(lua).clear();
  return 0;
}

int world_all(lua_State* lua) {
  return answer_ids(lua, world_of(lua).entities(name_at(lua, 1, "the kind")));
}
int world_count(lua_State* lua) {
  return answer(lua, world_of(lua).count(name_at(lua, 1, "the kind")));
}
int world_players(lua_State* lua) { return answer_ids(lua, world_of(lua).seats()); }

int world_near(lua_State* lua) {
  const Vec middle = point_at(lua, 1, "the middle");
  const Fixed radius = fixed_at(lua, 2, "the radius");
  return answer_ids(lua, world_of(lua).in_circle(middle, radius, filter_at(lua, 3)));
}

int world_in_box(lua_State* lua) {
  const Vec middle = point_at(lua, 1, "the middle");
  const Vec size = vec_at(lua, 2, "the size");
  return answer_ids(lua, world_of(lua).in_box(middle, size / 2, filter_at(lua, 3)));
}

int world_nearest(lua_State* lua) {
  const Vec middle = point_at(lua, 1, "the middle");
  const Fixed radius = fixed_at(lua, 2, "the radius");
  return answer(lua, world_of(lua).nearest(middle, radius, filter_at(lua, 3)));
}

int world_ray(lua_State* lua) {
  const Vec from = point_at(lua, 1, "the start");
  const Vec to = point_at(lua, 2, "the end");
  const std::optional<RayHit> hit = world_of(lua).cast_ray(from, to, filter_at(lua, 3));
  if (!hit) return answer(lua, {});
  push_vec(lua, hit->point);
  push_entity(lua, hit->entity);
  return 2;
}

int world_position_seen_by(lua_State* lua) {
  const EntityId entity = entity_at(lua, 1, "the entity");
  const EntityId viewer = entity_at(lua, 2, "the player");
  return answer(lua, world_of(lua).position_seen_by(entity, viewer));
}

int world_in_sight(lua_State* lua) {
  const Vec from = point_at(lua, 1, "the eye");
  const Vec to = point_at(lua, 2, "the target");
  const TileMap& map = world_of(lua).map();
  Sandbox::of(lua).charge(4 * static_cast<std::uint64_t>(length(to - from).floor()));
  return answer(lua, map.contains(Cell::at(from)) && map.contains(Cell::at(to)) &&
                         map.line_of_sight(from, to));
}

int world_path(lua_State* lua) {
  constexpr int usual_steps = 256;
  const World& world = world_of(lua);
  const Vec from = point_at(lua, 1, "the start");
  const Vec to = point_at(lua, 2, "the goal");
  const std::int64_t steps =
      lua_isnoneornil(lua, 3) ? usual_steps : integer_at(lua, 3, "the most steps");
  const std::optional<Body> body =
      lua_islightuserdata(lua, 1) ? world.body(entity_at(lua, 1, "")) : std::nullopt;
  const Fixed half_size = body ? std::max(body->half_size.x, body->half_size.y) : 0;
  const std::optional<PathStep> step =
      world.find_path(from, to, half_size,
                      static_cast<int>(std::clamp<std::int64_t>(steps, 0, Limits::path_steps + 1)));
  if (!step) return answer(lua, {});
  push_vec(lua, step->next);
  lua_pushinteger(lua, step->steps);
  return 2;
}

int world_tile(lua_State* lua) {
  const Cell cell = Cell::at(point_at(lua, 1, "the place"));
  return answer(lua, world_of(lua).map().contains(cell) ? world_of(lua).tile(cell).name : Value{});
}

int world_solid(lua_State* lua) {
  const Cell cell = Cell::at(point_at(lua, 1, "the place"));
  return answer(lua, world_of(lua).map().blocks(cell, Blocks::movement));
}

int world_set_tile(lua_State* lua) {
  const Cell cell = Cell::at(point_at(lua, 1, "the place"));
  Sandbox::of(lua).charge(60);
  world_of(lua).set_tile(cell, name_at(lua, 2, "the tile"));
  return 0;
}

/// Draws as `math.random` does, with the arguments from an index up.
int push_random(lua_State* lua, const Name& stream, int first) {
  World& world = world_of(lua);
  if (lua_gettop(lua) < first) return answer(lua, world.random(stream));
  const std::int64_t min = lua_gettop(lua) > first ? integer_at(lua, first, "the least") : 1;
  return answer(
      lua,
      world.random(stream, min, integer_at(lua, std::min(lua_gettop(lua), first + 1), "the most")));
}

int math_random(lua_State* lua) { return push_random(lua, "math", 1); }

int world_spawn_point(lua_State* lua) {
  return answer(lua, spawn_point(world_of(lua), optional_name_at(lua, 1, "the team")));
}
int world_free_spot(lua_State* lua) { return answer(lua, free_spot(world_of(lua))); }
int world_random(lua_State* lua) {
  return push_random(lua, name_at(lua, 1, "the name of the stream"), 2);
}

int world_pick(lua_State* lua) {
  const Name stream = name_at(lua, 1, "the name of the stream");
  const bool is_state = userdata_type(lua, 2) == Userdata::list;
  if (!is_state && !lua_istable(lua, 2)) refuse_value(lua, 2, "what is picked from", "a list");
  const auto size = is_state ? luaL_len(lua, 2) : static_cast<lua_Integer>(lua_rawlen(lua, 2));
  const lua_Integer place = size > 0 ? world_of(lua).random(stream, 1, size) : 1;
  is_state ? lua_geti(lua, 2, place) : lua_rawgeti(lua, 2, place);
  return 1;
}

/// Narrows an event to a player, to whoever controls or owns an entity, or to a named audience.
void address(Event& event, lua_State* lua, int index) {
  if (lua_islightuserdata(lua, index)) {
    event.audience = {Audience::Who::owner};
    event.subject = entity_at(lua, index, "");
  } else if (!lua_isnoneornil(lua, index)) {
    event.audience = audience_named(text_at(lua, index, "the audience, if it is no player,"),
                                    world_of(lua).rules());
  }
}

int world_emit(lua_State* lua) {
  const ScriptContext& context = context_of(lua);
  Event event{.name = name_at(lua, 1, "the event")};
  const auto declared = context.game.event_audiences.find(event.name);
  if (declared == context.game.event_audiences.end()) {
    std::vector<std::string> known;
    known.reserve(context.game.event_audiences.size());
    for (const auto& [name, audience] : context.game.event_audiences) known.push_back(name.str());
    fail("the game declares no event ", quote(event.name.view()),
         suggest(event.name.view(), known));
  }
  event.audience = declared->second;
  if (!lua_istable(lua, 2) && !lua_isnoneornil(lua, 2))
    refuse_value(lua, 2, "the fields", "a table");
  bool complete = true;
  for (const TableKey& key :
       lua_istable(lua, 2) ? plain_keys(lua, 2, complete) : std::vector<TableKey>()) {
    if (key.sort != TableKey::Sort::text) fail("the fields of an event must have names");
    key.push(lua);
    lua_rawget(lua, 2);
    if (key.text == "at") {
      event.position = point_at(lua, -1, "`at`");
      if (lua_islightuserdata(lua, -1)) event.subject = entity_at(lua, -1, "");
    } else if (key.text == "to") {
      address(event, lua, -1);
    } else {
      event.fields.push_back({key.text, value_at(lua, -1)});
    }
    lua_pop(lua, 1);
  }
  Sandbox::of(lua).charge(100);
  context.world.emit(std::move(event));
  return 0;
}

int world_announce(lua_State* lua) {
  Event event{.name = "announce",
              .fields = {{"text", conform(std::string(text_at(lua, 1, "the text")),
                                          {.type = Type::text})}}};
  address(event, lua, 2);
  Sandbox::of(lua).charge(400);
  world_of(lua).emit(std::move(event));
  return 0;
}

int world_end_round(lua_State* lua) {
  World& world = world_of(lua);
  const CopiedValue given = CopiedValue::at(lua, 1);
  Fields fields(given);
  RoundResult result;
  if (const CopiedValue* winner = fields["winner"]) {
    const Value who = winner->value();
    const EntityId entity = who.type() == Type::entity ? who.entity() : EntityId{};
    result.winner = entity
                        ? world.player(world.seat_of(entity) ? world.seat_of(entity) : entity).name
                        : winner->text();
  }
  if (const CopiedValue* text = fields["text"]) result.text = text->text();
  if (const CopiedValue* pause = fields["pause"]) result.pause_s = pause->number();
  fields.finish();
  return answer(lua, end_round(world, result));
}

constexpr std::array<NativeEntry, 22> world_functions{{
    {"spawn", native<world_spawn>},
    {"clear", native<world_clear>},
    {"all", native<world_all>},
    {"count", native<world_count>},
    {"players", native<world_players>},
    {"near", native<world_near>},
    {"in_box", native<world_in_box>},
    {"nearest", native<world_nearest>},
    {"ray", native<world_ray>},
    {"position_seen_by", native<world_position_seen_by>},
    {"in_sight", native<world_in_sight>},
    {"path", native<world_path>},
    {"tile", native<world_tile>},
    {"solid", native<world_solid>},
    {"set_tile", native<world_set_tile>},
    {"spawn_point", native<world_spawn_point>},
    {"free_spot", native<world_free_spot>},
    {"random", native<world_random>},
    {"pick", native<world_pick>},
    {"emit", native<world_emit>},
    {"announce", native<world_announce>},
    {"end_round", native<world_end_round>},
}};
constexpr std::array<std::string_view, 4> world_fields{"tick", "time", "size", "max_players"};

int read_world_field(lua_State* lua) {
  const std::string_view key = text_at(lua, 2, "a field of the world");
  if (std::find(world_fields.begin(), world_fields.end(), key) == world_fields.end()) {
    std::vector<std::string> known = text_keys(lua, 1);
    known.insert(known.end(), world_fields.begin(), world_fields.end());
    fail("world has no ", quote(key), suggest(key, known));
  }
  const World& world = world_of(lua);
  if (key == "tick") return answer(lua, world.tick().count);
  if (key == "size") return answer(lua, Vec{world.map().width(), world.map().height()});
  if (key == "max_players") return answer(lua, world.rules().limits.players);
  lua_pushnumber(lua, static_cast<double>(world.tick().count) / world.rules().tick_rate);
  return 1;
}

int write_world_field(lua_State* lua) {
  fail("world.", printable(plain_text(lua, 2)), " cannot be set: keep it in a state of the match");
}

}  // namespace

void open_world_api(Sandbox& sandbox) {
  open_vec_api(sandbox);
  open_part_api(sandbox);
  open_entity_api(sandbox);
  lua_State* lua = sandbox.lua();
  lua_newtable(lua);
  add_functions(lua, world_functions);
  lua_newtable(lua);
  add_functions(lua, std::array<NativeEntry, 2>{{{"__index", native<read_world_field>},
                                                 {"__newindex", native<write_world_field>}}});
  hide_metatable(lua);
  lua_setmetatable(lua, -2);
  sandbox.set_global("world");

  if (sandbox.switches.library_is_stock()) return;
  sandbox.push(Registry::globals);
  lua_getfield(lua, -1, "math");
  add_functions(lua, std::array{NativeEntry{"random", native<math_random>}});
  lua_pop(lua, 2);
}

std::vector<std::string> world_api_names() {
  std::vector<std::string> names;
  names.reserve(world_functions.size() + world_fields.size());
  for (const NativeEntry& entry : world_functions) names.push_back(join_text("world.", entry.name));
  for (const std::string_view field : world_fields) names.push_back(join_text("world.", field));
  return names;
}

}  // namespace sametick
