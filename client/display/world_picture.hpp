#pragma once

#include <sametick/client/client.hpp>

#include "client/display/camera.hpp"
#include "client/display/effects.hpp"
#include "client/display/fog.hpp"
#include "client/display/map_layer.hpp"

namespace sametick::display {

/// The entity that the player controls, or that a spectator follows. Null if there is none.
const shown::Entity* hero_of(const client::Client& client, const shown::View& view);

/// What the player is pointing at, for a choice.
struct Cursor {
  std::string label;
  Vec place;
  /// Where a box was begun.
  std::optional<Vec> corner;
  bool picks_entity = false;
  /// It has been moved by keys, and so may leave what is shown.
  bool leads_camera = false;
};

/// The map and all that is on it.
class WorldPicture {
 public:
  /// With a layer, which must outlive it, it draws there and leaves its pane clear.
  explicit WorldPicture(MapLayer* layer = nullptr) : layer_(layer) {}

  /// Call once for each frame, drawn or not, and before the others.
  void update(const client::Client& client, const shown::View& view);
  void add_effect(const shown::Event& event, const EventLook& look, Tick now) {
    effects_.add(event, look, now);
  }
  void draw(const Pane& field, const client::Client& client, const shown::View& view,
            const std::optional<Cursor>& cursor = {});

  /// The place on the map under a point of the canvas, as last drawn.
  Vec place_under(Point point) const;
  bool covers(Point point) const;
  const Fog& fog() const { return fog_; }

 private:
  void draw_tiles(const Pane& pane, const client::Client& client, const shown::View& view) const;
  void draw_labels(const Pane& pane, const shown::View& view, const shown::Entity* hero) const;
  void draw_entity(const Pane& pane, const shown::Entity& entity, Tick now, bool is_hero) const;
  void draw_cursor(const Pane& pane, const Cursor& cursor) const;
  void draw_sights(const Pane& pane, const TileMap& map, const shown::Entity& hero) const;
  void draw_marks(const Pane& pane, const client::Client& client, const shown::View& view,
                  const std::optional<Cursor>& cursor);
  /// Writes a text that moves along with a glyph of some width, whose middle is at a place.
  void write_moving(const Pane& pane, Point point, Vec place, int glyph_columns,
                    std::string_view text, const Style& style) const;

  MapLayer* layer_;
  Camera camera_;
  Point origin_;
  Size size_;
  Fog fog_;
  Effects effects_;
  std::uint64_t epoch_ = 0;
  /// Tells a new level from the same one after a reconnection.
  std::string level_;
  EntityId hero_;
  /// Until when a marker points at a hero who has just appeared.
  Tick marked_until_;
};

}  // namespace sametick::display
