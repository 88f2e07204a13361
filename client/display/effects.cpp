#include "client/display/effects.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/utf8.hpp"

namespace sametick::display {
namespace {

void draw_beam(const Pane& pane, const Camera& camera, Vec from, Vec to, std::string_view glyph,
               const Style& style) {
  const Vec way = clamp_length(to - from, Effects::max_line_tiles);
  const int steps = std::max(std::max(abs(way.x), abs(way.y)).round(), 1);
  for (int step = 0; step <= steps; ++step)
    pane.write(camera.point_of(from + way * Fixed::ratio(step, steps)), glyph, style);
}

void draw_blast(const Pane& pane, const Camera& camera, const TileMap& map, Vec middle,
                Fixed radius, std::string_view glyph, const Style& style) {
  const Cell center = Cell::at(middle);
  const int reach = radius.floor() + 1;
  for (int y = center.y - reach; y <= center.y + reach; ++y) {
    for (int x = center.x - reach; x <= center.x + reach; ++x) {
      const Cell cell{x, y};
      if (within(cell.middle() - middle, radius) && !map.blocks(cell, Blocks::sight) &&
          map.line_of_sight(middle, cell.middle())) {
        pane.write(camera.point_of(cell), glyph, style);
      }
    }
  }
}

}  // namespace

void Effects::add(const shown::Event& event, const EventLook& look, Tick now) {
  if (!event.position || look.frames.empty()) return;
  // One that comes late is still shown from its first frame.
  Effect effect{look, *event.position, std::nullopt, std::max(event.tick, now)};
  Fixed& radius = effect.look.radius;
  for (const auto& [name, value] : event.fields) {
    if (name == "from" && value.type() == Type::vector) effect.from = value.vector();
    if (name == "radius" && value.type() == Type::fixed) radius = Fixed::from_raw(value.steps());
    if (name == "radius" && value.type() == Type::integer)
      radius = Fixed::from_double(static_cast<double>(value.integer()));
  }
  radius = std::min<Fixed>(radius, max_radius_tiles);
  effect.look.ticks_per_frame = std::max(look.ticks_per_frame, 1);
  if (effects_.size() == max_effects) effects_.pop_front();
  effects_.push_back(std::move(effect));
}

void Effects::draw(const Pane& pane, const Camera& camera, const TileMap& map, Tick now) {
  const auto frame_of = [&](const Effect& effect) {
    return (now - effect.start) / effect.look.ticks_per_frame;
  };
  std::erase_if(effects_, [&](const Effect& effect) {
    return frame_of(effect) >= std::ssize(effect.look.frames);
  });
  for (const Effect& effect : effects_) {
    if (now < effect.start) continue;
    std::string glyph = effect.look.frames[static_cast<std::size_t>(frame_of(effect))];
    if (pane.ascii() && character_count(glyph) != glyph.size())
      glyph = std::string(character_count(glyph), '*');
    const Style style{.color = effect.look.color, .bold = true};
    if (effect.from) {
      draw_beam(pane, camera, *effect.from, effect.place, glyph, style);
    } else if (effect.look.radius >= 0.75_fx) {
      draw_blast(pane, camera, map, effect.place, effect.look.radius, glyph, style);
    } else {
      pane.write(camera.point_of(effect.place, pane.width(glyph)), glyph, style);
    }
  }
}

}  // namespace sametick::display
