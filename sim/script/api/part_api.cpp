// An entity's look, body and controller. A script gets a handle that reads and writes the world,
// and not a copy, so that `self.look.color = "red"` does what it says.

#include <fmt/compile.h>

#include "base/text/fail_unknown.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/script_context.hpp"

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
  open_list_api(sandbox);
}

}  // namespace sametick
