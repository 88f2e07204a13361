// An entity's look, body and controller, and its states that are lists. A script gets a handle that
// reads and writes the world, and not a copy, so that `self.look.color = "red"` does what it says.

#include <fmt/compile.h>

#include "base/text/fail_unknown.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/sandbox/list_handle.hpp"

namespace sametick {
namespace {

constexpr std::array<std::string_view, 3> body_type_names{"solid", "static", "trigger"};
constexpr std::array<std::string_view, 3> controller_mode_names{"off", "free", "tiles"};

template <typename Part>
struct PartField {
  std::string_view name;
  Value (*read)(const Part& part);
};

constexpr std::array<PartField<Look>, 6> look_fields{{
    {"glyph", [](const Look& look) { return Value(look.glyph); }},
    {"ascii", [](const Look& look) { return Value(look.ascii); }},
    {"color",
     [](const Look& look) {
       return Value(fmt::format(FMT_COMPILE("#{:06x}"), look.color & 0xffffffU));
     }},
    {"label", [](const Look& look) { return Value(look.label); }},
    {"layer", [](const Look& look) { return Value(look.layer); }},
    {"animation",
     [](const Look& look) { return look.animation.empty() ? Value{} : look.animation; }},
}};

constexpr std::array<PartField<Body>, 9> body_fields{{
    {"radius",
     [](const Body& body) { return body.shape == Shape::circle ? body.half_size.x : Value{}; }},
    {"size", [](const Body& body) { return Value(body.half_size * 2); }},
    {"type",
     [](const Body& body) {
       return Value(Name(body_type_names.at(static_cast<std::size_t>(body.type))));
     }},
    {"mass", [](const Body& body) { return Value(body.mass); }},
    {"bounce", [](const Body& body) { return Value(body.bounce); }},
    {"drag", [](const Body& body) { return Value(body.drag); }},
    {"top_speed", [](const Body& body) { return Value(body.top_speed); }},
    {"hits_walls", [](const Body& body) { return Value(body.hits_walls); }},
    {"ignores_owner", [](const Body& body) { return Value(body.ignores_owner); }},
}};

constexpr std::array<PartField<Controller>, 4> controller_fields{{
    {"mode",
     [](const Controller& controller) {
       return Value(Name(controller_mode_names.at(static_cast<std::size_t>(controller.mode))));
     }},
    {"top_speed", [](const Controller& controller) { return Value(controller.top_speed); }},
    {"acceleration", [](const Controller& controller) { return Value(controller.acceleration); }},
    {"drag", [](const Controller& controller) { return Value(controller.drag); }},
}};

/// Pushes the field that the second argument names.
template <typename Part, std::size_t Count>
int push_part_field(lua_State* lua, const std::array<PartField<Part>, Count>& fields,
                    const Part& part) {
  const std::string_view key = text_of(lua, 2);
  Sandbox::of(lua).charge(50);
  for (const PartField<Part>& field : fields) {
    if (field.name != key) continue;
    push_value(lua, field.read(part));
    return 1;
  }
  fail_unknown(join_text("a ", plain_text(lua, 1), " has no"), key, fields, &PartField<Part>::name);
}

int read_part(lua_State* lua) {
  text_at(lua, 2, "a field");
  const World& world = world_of(lua);
  const PartHandle& part = part_of(lua, 1);
  if (part.type == Userdata::body)
    return push_part_field(lua, body_fields, world.body(part.entity).value_or(Body{}));
  if (part.type == Userdata::controller)
    return push_part_field(lua, controller_fields, world.controller(part.entity));
  const Look* look = world.look(part.entity);
  return look != nullptr ? push_part_field(lua, look_fields, *look)
                         : push_part_field(lua, look_fields, Look{});
}

int write_part(lua_State* lua) {
  const std::string_view key = text_at(lua, 2, "a field");
  const PartHandle& part = part_of(lua, 1);
  // Games change colours all the time, and a good one needs no copied table.
  if (part.type == Userdata::look && key == "color" && lua_type(lua, 3) == LUA_TSTRING) {
    const std::optional<Color> color = parse_color(text_of(lua, 3));
    if (const Look* old = color ? world_of(lua).look(part.entity) : nullptr) {
      Sandbox::of(lua).charge(50);
      Look look = *old;
      look.color = *color;
      world_of(lua).set_look(part.entity, std::move(look));
      return 0;
    }
  }
  change_part(
      world_of(lua), part.entity, part.type,
      CopiedValue::holding(
          key, CopiedValue::at(lua, 3, join_text(plain_text(lua, 1), ".", printable(key)))));
  return 0;
}

const Value& attached_state(lua_State* lua, int list) {
  return world_of(lua).get(part_of(lua, list).entity, part_of(lua, list).state);
}

std::size_t size_of(const Value& state) { return state.is_set() ? state.item_count() : 0; }

/// Of the list that is the first argument.
std::int64_t list_size(lua_State* lua) {
  if (userdata_type(lua, 1) != Userdata::list) refuse_value(lua, 1, "what is iterated", "a list");
  if (!push_detached_items(lua, 1))
    return static_cast<std::int64_t>(size_of(attached_state(lua, 1)));
  const auto size = static_cast<std::int64_t>(lua_rawlen(lua, -1));
  lua_pop(lua, 1);
  return size;
}

void push_item(lua_State* lua, std::int64_t place) {
  if (push_detached_items(lua, 1)) {
    lua_rawgeti(lua, -1, place);
    lua_replace(lua, -2);
    return;
  }
  const Value& state = attached_state(lua, 1);
  const std::size_t index = static_cast<std::size_t>(place) - 1;
  push_value(lua, index < size_of(state) ? state.item(index) : Value{});
}

int read_item(lua_State* lua) {
  // A number that is not whole gives 0 here, which is no place either.
  push_item(lua, lua_type(lua, 2) == LUA_TNUMBER ? lua_tointeger(lua, 2)
                                                 : integer_at(lua, 2, "a place in a list"));
  return 1;
}

void splice_list(lua_State* lua, int list, std::int64_t place, std::int64_t removed, int inserted) {
  Sandbox::of(lua).charge(16 * size_of(attached_state(lua, list)));
  const Value item = inserted != 0 ? value_at(lua, inserted) : Value{};
  world_of(lua).splice(part_of(lua, list).entity, part_of(lua, list).state,
                       static_cast<std::size_t>(place - 1), static_cast<std::size_t>(removed),
                       std::span(&item, inserted != 0 ? 1 : 0));
}

int write_item(lua_State* lua) {
  const std::int64_t place = integer_at(lua, 2, "a place in a list");
  if (push_detached_items(lua, 1)) {
    lua_pushvalue(lua, 3);
    lua_rawseti(lua, -2, place);
    return 0;
  }
  const std::int64_t size = list_size(lua);
  const bool erases = lua_isnil(lua, 3);
  if (place < 1 || place > size + 1 || (erases && place < size))
    fail("a list cannot have a gap: it has ", size, " items, and the place is ", place);
  splice_list(lua, 1, place, place <= size ? 1 : 0, erases ? 0 : 3);
  return 0;
}

int count_items(lua_State* lua) {
  lua_pushinteger(lua, list_size(lua));
  return 1;
}

int next_item(lua_State* lua) {
  const std::int64_t last = integer_at(lua, 2, "a place in a list");
  if (last >= list_size(lua)) return 0;
  lua_pushinteger(lua, last + 1);
  push_item(lua, last + 1);
  return 2;
}

/// Its upvalue is the iterator.
int each_item(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, 1);
  lua_pushinteger(lua, 0);
  return 3;
}

}  // namespace

void read_look(Look& look, Fields& fields) {
  if (const CopiedValue* glyph = fields["glyph"];
      glyph != nullptr && glyph->is() != CopiedValue::Is::table) {
    look.glyph = glyph->text();
    // What stood in for the last glyph, or was drawn over it, goes with it.
    look.ascii.clear();
    look.animation = {};
  }
  if (const CopiedValue* ascii = fields["ascii"]) look.ascii = ascii->text();
  if (const CopiedValue* color = fields["color"]) look.color = color->color();
  if (const CopiedValue* label = fields["label"])
    look.label = label->is() == CopiedValue::Is::nil ? "" : label->text();
  if (const CopiedValue* layer = fields["layer"])
    look.layer = static_cast<std::int8_t>(layer->integer(-128, 127));
  if (const CopiedValue* animation = fields["animation"])
    look.animation = animation->is() == CopiedValue::Is::nil ? Name() : animation->name();
}

void read_body(Body& body, Fields& fields) {
  const CopiedValue* radius = fields["radius"];
  if (radius != nullptr) {
    body.shape = Shape::circle;
    body.half_size = {radius->fixed(), radius->fixed()};
  }
  if (const CopiedValue* size = fields["size"]) {
    if (radius != nullptr) size->refuse("a body has a radius or a size, not both");
    body.shape = Shape::box;
    body.half_size = size->vector() / 2;
  }
  if (const CopiedValue* type = fields["type"])
    body.type = static_cast<BodyType>(type->one_of(body_type_names));
  if (const CopiedValue* mass = fields["mass"]) body.mass = mass->fixed();
  if (const CopiedValue* bounce = fields["bounce"]) body.bounce = bounce->fixed();
  if (const CopiedValue* drag = fields["drag"]) body.drag = drag->fixed();
  if (const CopiedValue* top_speed = fields["top_speed"]) body.top_speed = top_speed->fixed();
  if (const CopiedValue* hits_walls = fields["hits_walls"]) body.hits_walls = hits_walls->flag();
  if (const CopiedValue* ignores_owner = fields["ignores_owner"])
    body.ignores_owner = ignores_owner->flag();
}

void read_controller(Controller& controller, Fields& fields) {
  if (const CopiedValue* mode = fields["mode"])
    controller.mode = static_cast<Controller::Mode>(mode->one_of(controller_mode_names));
  if (const CopiedValue* top_speed = fields["top_speed"]) controller.top_speed = top_speed->fixed();
  if (const CopiedValue* acceleration = fields["acceleration"])
    controller.acceleration = acceleration->fixed();
  if (const CopiedValue* drag = fields["drag"]) controller.drag = drag->fixed();
}

void change_part(World& world, EntityId id, Userdata part, const CopiedValue& changes) {
  Fields fields(changes);
  if (part == Userdata::look) {
    Look look = world.look(id) != nullptr ? *world.look(id) : Look{};
    if (const CopiedValue* glyph = fields["glyph"]) glyph->text();
    read_look(look, fields);
    fields.finish();
    world.set_look(id, std::move(look));
  } else if (part == Userdata::body) {
    Body body = world.body(id).value_or(Body{});
    read_body(body, fields);
    fields.finish();
    world.set_body(id, changes.is() == CopiedValue::Is::nil ? std::nullopt : std::optional(body));
  } else {
    Controller controller = world.controller(id);
    read_controller(controller, fields);
    fields.finish();
    world.set_controller(id, controller);
  }
}

void open_part_api(Sandbox& sandbox) {
  lua_State* lua = sandbox.lua();
  for (const Userdata type : {Userdata::look, Userdata::body, Userdata::controller}) {
    lua_newtable(lua);
    add_functions(lua, std::array<NativeEntry, 2>{
                           {{"__index", native<read_part>}, {"__newindex", native<write_part>}}});
    set_metatable_of(lua, type);
  }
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
