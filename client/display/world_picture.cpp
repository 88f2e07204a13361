#include "client/display/world_picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/utf8.hpp"
#include "client/display/hud.hpp"

namespace sametick::display {
namespace {

constexpr int marker_s = 2;
constexpr int label_columns = 12;
/// In a crowd, names would hide the map.
constexpr std::size_t max_labels = 16;

/// A glyph that the pane can show within one tile.
std::string legible(const Pane& pane, const std::string& glyph, const Look& look) {
  if (pane.ascii() && character_count(glyph) != glyph.size())
    return look.ascii.empty() ? std::string(character_count(glyph), '#') : look.ascii;
  return pane.width(glyph) > Camera::tile_columns ? std::string(first_characters(glyph, 1)) : glyph;
}

}  // namespace

const shown::Entity* hero_of(const client::Client& client, const shown::View& view) {
  if (client.player_number()) return view.find(view.you);
  const std::optional<PlayerNumber> followed = client.followed();
  for (const shown::Entity& entity : view.entities)
    if (followed && entity.player == followed) return &entity;
  return nullptr;
}

void WorldPicture::update(const client::Client& client, const shown::View& view) {
  const TileMap& map = client.map();
  if (epoch_ != client.epoch()) {
    epoch_ = client.epoch();
    effects_.clear();
    camera_.reset();
    hero_ = {};
    const bool foggy = client.game().line_of_sight && client.player_number();
    const std::string level = fmt::format("{} {} {} {} {}", foggy, map.width(), map.height(),
                                          match_word(client, "map"), match_word(client, "round"));
    if (!foggy) fog_.lift();
    if (foggy && level != level_) fog_.reset(map);
    level_ = level;
  }
  const shown::Entity* hero = hero_of(client, view);
  if (hero != nullptr && hero->id != hero_) {
    hero_ = hero->id;
    marked_until_ = view.tick + marker_s * client.game().tick_rate;
  }
  // Before a player has an entity, the eye is at no place of theirs.
  if (hero_) fog_.look(map, view.eye, view.sight);
}

Vec WorldPicture::place_under(Point point) const {
  if (layer_ != nullptr) return camera_.place_at(layer_->pointer_at(point));
  return camera_.place_of({point.column - origin_.column, point.row - origin_.row});
}

void WorldPicture::write_moving(const Pane& pane, Point point, Vec place, int glyph_columns,
                                std::string_view text, const Style& style) const {
  if (layer_ != nullptr) {
    layer_->add(point, camera_.slip_of(place, glyph_columns), text, style);
  } else {
    pane.write(point, text, style);
  }
}

void WorldPicture::draw_tiles(const Pane& pane, const client::Client& client,
                              const shown::View& view) const {
  const TileMap& map = client.map();
  std::vector<std::string> glyphs;
  for (const TileType& tile : client.game().tiles) {
    std::string glyph = legible(pane, tile.look.glyph, tile.look);
    if (pane.width(glyph) == 1) glyph += tile.solid ? glyph : " ";
    glyphs.push_back(std::move(glyph));
  }
  const Cell first = Cell::at(camera_.place_of({0, 0}));
  const Cell last = Cell::at(camera_.place_of({pane.columns() - 1, pane.rows() - 1}));
  for (int y = std::max(first.y, 0); y <= std::min(last.y, map.height() - 1); ++y) {
    for (int x = std::max(first.x, 0); x <= std::min(last.x, map.width() - 1); ++x) {
      const Fog::Light light = fog_.at({x, y});
      const TileIndex index = map.at({x, y});
      if (light == Fog::Light::unknown || index >= glyphs.size()) continue;
      const TileType& tile = client.game().tiles[index];
      // Past the reach of sight, a place must not look empty.
      const bool in_sight =
          light == Fog::Light::visible && within(Cell{x, y}.middle() - view.eye, view.sight + 1);
      const Style style = in_sight ? Style{tile.look.color, tile.background}
                                   : Style{theme::shadow(tile.look.color)};
      pane.write(camera_.point_of(Cell{x, y}), glyphs[index], style);
    }
  }
}

void WorldPicture::draw_labels(const Pane& pane, const shown::View& view,
                               const shown::Entity* hero) const {
  std::vector<const shown::Entity*> named;
  for (const shown::Entity& entity : view.entities)
    if (&entity != hero && !entity.look->label.empty()) named.push_back(&entity);
  const auto distance = [&](const shown::Entity* entity) {
    return wide_dot(entity->position - view.eye, entity->position - view.eye);
  };
  std::sort(named.begin(), named.end(), [&](const auto* a, const auto* b) {
    return std::pair(distance(a), a->id) < std::pair(distance(b), b->id);
  });
  named.resize(std::min(named.size(), max_labels));

  struct Taken {
    int row, left, right;
  };
  std::vector<Taken> taken;
  const auto reserve = [&](const shown::Entity& entity) {
    const Point point = camera_.point_of(entity.position);
    taken.push_back({point.row, point.column + 1, point.column + 1});
  };
  if (hero != nullptr) reserve(*hero);
  for (const shown::Entity* entity : named) reserve(*entity);
  for (const shown::Entity* entity : named) {
    const Point point = camera_.point_of(entity->position);
    if (point.column < -1 || point.column >= pane.columns() || point.row >= pane.rows()) continue;
    const std::string label = pane.fit(entity->look->label, label_columns);
    const int width = pane.width(label);
    const int left = std::max(std::min(point.column + 1 - width / 2, pane.columns() - width), 0);
    const Taken place{point.row - 1, left, left + width};
    if (std::any_of(taken.begin(), taken.end(), [&](const Taken& other) {
          return other.row == place.row && other.left <= place.right && place.left <= other.right;
        })) {
      continue;
    }
    taken.push_back(place);
    write_moving(pane, {left, place.row}, entity->position, Camera::tile_columns, label,
                 {theme::faint});
  }
}

void WorldPicture::draw_entity(const Pane& pane, const shown::Entity& entity, Tick now,
                               bool is_hero) const {
  const std::string glyph = legible(pane, entity.glyph(now), *entity.look);
  const Style style{.color = is_hero && entity.team.empty() ? theme::bright : entity.look->color,
                    .bold = entity.player.has_value(),
                    .reverse = is_hero};
  // A body that spans several tiles is drawn on each.
  const Vec half = entity.kind->half_size;
  const int across = std::clamp((half.x * 2).round(), 1, pane.columns());
  const int down = std::clamp((half.y * 2).round(), 1, pane.rows());
  const Vec first = entity.position - Vec{Fixed::ratio(across - 1, 2), Fixed::ratio(down - 1, 2)};
  const int width = pane.width(glyph);
  for (int y = 0; y < down; ++y) {
    for (int x = 0; x < across; ++x) {
      const Vec place = first + Vec{x, y};
      write_moving(pane, camera_.point_of(place, width), place, width, glyph, style);
    }
  }
}

void WorldPicture::draw_sights(const Pane& pane, const TileMap& map,
                               const shown::Entity& hero) const {
  const Vec place = hero.position + direction(hero.facing) * 3;
  if (!map.trace(hero.position, place, Blocks::movement))
    write_moving(pane, camera_.point_of(place, 1), place, 1, pane.either("∘", "'"),
                 {theme::bright});
}

bool WorldPicture::covers(Point point) const {
  return point.column >= origin_.column && point.column < origin_.column + size_.columns &&
         point.row >= origin_.row && point.row < origin_.row + size_.rows;
}

void WorldPicture::draw_cursor(const Pane& pane, const Cursor& cursor) const {
  const Point one = camera_.point_of(Cell::at(cursor.place));
  const Point other = cursor.corner ? camera_.point_of(Cell::at(*cursor.corner)) : one;
  const Style style{.color = theme::accent, .bold = true};
  for (int row = std::min(one.row, other.row); row <= std::max(one.row, other.row); ++row) {
    pane.write({std::min(one.column, other.column) - 1, row}, "[", style);
    pane.write({std::max(one.column, other.column) + Camera::tile_columns, row}, "]", style);
  }
}

void WorldPicture::draw_marks(const Pane& pane, const client::Client& client,
                              const shown::View& view, const std::optional<Cursor>& cursor) {
  effects_.draw(pane, camera_, client.map(), view.tick);
  if (const std::optional<Vec> inspected = client.inspection().position) {
    constexpr int width = Camera::tile_columns;
    const Point point = camera_.point_of(*inspected);
    const Style style{.color = theme::accent, .bold = true};
    write_moving(pane, {point.column - 1, point.row}, *inspected, width, "[", style);
    write_moving(pane, {point.column + width, point.row}, *inspected, width, "]", style);
  }
  if (cursor) draw_cursor(pane, *cursor);
}

void WorldPicture::draw(const Pane& field, const client::Client& client, const shown::View& view,
                        const std::optional<Cursor>& cursor) {
  if (field.columns() == 0 || field.rows() == 0) return;
  origin_ = field.origin();
  size_ = field.size();
  const Vec eye = cursor && cursor->leads_camera ? cursor->place : view.eye;
  if (layer_ == nullptr) camera_.follow(eye, client.map(), field.size());
  const Pane pane = layer_ != nullptr ? layer_->begin(field, camera_, eye, client.map()) : field;
  const shown::Entity* hero = hero_of(client, view);
  draw_tiles(pane, client, view);
  if (hero != nullptr && !client.game().buttons.empty()) draw_sights(pane, client.map(), *hero);
  draw_labels(pane, view, hero);

  std::vector<const shown::Entity*> layered;
  layered.reserve(view.entities.size());
  for (const shown::Entity& entity : view.entities) layered.push_back(&entity);
  std::sort(layered.begin(), layered.end(), [](const auto* a, const auto* b) {
    return std::pair(a->look->layer, a->id) < std::pair(b->look->layer, b->id);
  });
  for (const shown::Entity* entity : layered) draw_entity(pane, *entity, view.tick, false);
  if (layer_ != nullptr) {
    layer_->add_drawn([&](const Pane& above) { draw_marks(above, client, view, cursor); });
  } else {
    draw_marks(pane, client, view, cursor);
  }

  if (hero == nullptr) return;
  draw_entity(pane, *hero, view.tick, true);
  if (view.tick < marked_until_ && client.player_number()) {
    const Point point = camera_.point_of(hero->position);
    write_moving(pane, {point.column - 1, point.row + (point.row > 0 ? -1 : 1)}, hero->position,
                 Camera::tile_columns, "you", {.color = theme::accent, .bold = true});
  }
}

}  // namespace sametick::display
