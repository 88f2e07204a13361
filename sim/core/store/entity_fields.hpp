#pragma once

#include <array>
#include <span>

#include "sim/core/store/entity_store.hpp"

// The one traversal of an entity's fields. Hashing, saving, loading and comparing all go through
// it, so a field that is added here cannot be missed by one of them. A visitor has:
//
//   field(Label, T& value, const T& usual)
//   choice(Label, Index& value, std::span<const Label> labels)     whose usual value is 0
//
// A field at its usual value is neither saved nor hashed, so a new field changes no old checksum.
// The references are const unless the visitor loads.

namespace sametick {

inline constexpr std::array<Label, 5> life_labels{"free", "spawning", "live", "dying", "cleared"};
inline constexpr std::array<Label, 2> shape_labels{"circle", "box"};
inline constexpr std::array<Label, 3> body_type_labels{"solid", "immovable", "trigger"};
inline constexpr std::array<Label, 3> controller_mode_labels{"off", "free", "tiles"};

/// These are hashed apart from the rest, since they change in every tick.
template <typename HotType, typename Visitor>
void visit_motion(HotType& hot, Visitor& visitor) {
  visitor.field("position", hot.motion.position, Vec{});
  visitor.field("velocity", hot.motion.velocity, Vec{});
  visitor.field("contact.shove", hot.shove, Vec{});
}

template <typename ColdType, typename Visitor>
void visit_facing(ColdType& cold, Visitor& visitor) {
  visitor.field("facing", cold.facing, Fixed{});
}

template <typename HeadType, typename BodyRef, typename ColdType, typename Visitor>
void visit_fields(HeadType& head, BodyRef& body, ColdType& cold, const Catalog& catalog,
                  Visitor& visitor) {
  visitor.choice("status.life", head.life, life_labels);
  visitor.field("visible", head.visible, true);
  visitor.field("active", head.active, true);
  visitor.field("collidable", head.collidable, true);
  visitor.field("asleep", head.asleep, false);
  visitor.field("sleep.waking", head.waking, false);
  visitor.field("sleep.asked", head.wants_sleep, false);
  visitor.field("sleep.roused", head.kept_awake, false);
  visitor.field("contact.fresh", head.fresh, false);
  visit_facing(cold, visitor);
  visitor.field("owner", cold.owner, EntityId{});
  visitor.choice("team", cold.team, catalog.team_labels);
  visitor.choice("thinker.function", cold.thinker, catalog.function_labels);
  visitor.field("thinker.every", cold.think_every, 0);
  visitor.field("thinker.millionths", cold.think_millionths, 0);
  visitor.field("thinker.from", cold.think_from.count, std::int64_t{0});

  visitor.field("body.present", head.has_body, false);
  if (!head.has_body) return;
  constexpr Body usual;
  visitor.choice("body.shape", body.shape, shape_labels);
  visitor.choice("body.type", body.type, body_type_labels);
  visitor.field("body.hits_walls", body.hits_walls, usual.hits_walls);
  visitor.field("body.ignores_owner", body.ignores_owner, usual.ignores_owner);
  visitor.field("body.half_size", body.half_size, usual.half_size);
  visitor.field("body.mass", body.mass, usual.mass);
  visitor.field("body.bounce", body.bounce, usual.bounce);
  visitor.field("body.drag", body.drag, usual.drag);
  visitor.field("body.top_speed", body.top_speed, usual.top_speed);
}

template <typename ExtraType, typename Visitor>
void visit_input(ExtraType& extra, Visitor& visitor) {
  visitor.field("input.move_x", extra.steering.input.move_x, std::int8_t{0});
  visitor.field("input.move_y", extra.steering.input.move_y, std::int8_t{0});
  visitor.field("input.aim", extra.steering.input.aim_angle, std::uint16_t{0});
  visitor.field("input.buttons", extra.steering.input.buttons, std::uint16_t{0});
  visitor.field("input.pressed", extra.pressed, std::uint16_t{0});
  visitor.field("input.released", extra.released, std::uint16_t{0});
}

/// Timers and delayed actions are lists, which each user of this goes through itself.
template <typename ExtraType, typename Visitor>
void visit_extra(ExtraType& extra, Visitor& visitor) {
  constexpr Controller usual;
  auto& controller = extra.steering.controller;
  visitor.choice("controller.mode", controller.mode, controller_mode_labels);
  visitor.field("controller.top_speed", controller.top_speed, usual.top_speed);
  visitor.field("controller.acceleration", controller.acceleration, usual.acceleration);
  visitor.field("controller.drag", controller.drag, usual.drag);
  visitor.field("force", extra.steering.force, Vec{});
  visit_input(extra, visitor);
  visitor.field("sleep.waking_radius", extra.waking_radius, Fixed{});
  visitor.field("player.partner", extra.partner, EntityId{});
  visitor.field("player.number", extra.player.number, PlayerNumber{});
  visitor.field("player.name", extra.player.name, std::string());
  visitor.field("player.identity", extra.player.identity, std::string());
  visitor.field("player.bot", extra.player.bot, false);
  visitor.field("player.sight", extra.player.sight, Fixed{});
  visitor.field("player.lag", extra.player.lag, Fixed{});
}

/// Saved, and not hashed.
template <typename LookType, typename Visitor>
void visit_look(LookType& look, Visitor& visitor) {
  visitor.field("look.glyph", look.glyph, std::string());
  visitor.field("look.ascii", look.ascii, std::string());
  visitor.field("look.color", look.color, Color{0});
  visitor.field("look.label", look.label, std::string());
  visitor.field("look.layer", look.layer, std::int8_t{0});
  visitor.field("look.animation", look.animation, Name());
}

template <typename T>
Value field_value(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<std::int64_t>(value);
  } else {
    return value;
  }
}

}  // namespace sametick
