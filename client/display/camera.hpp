#pragma once

#include <sametick/sim/tile_map.hpp>

#include "client/display/canvas.hpp"

namespace sametick::display {

/// A distance in cells, which need not be whole.
struct Offset {
  double columns = 0;
  double rows = 0;
};

/// Which part of the map a pane shows. A tile is two columns wide, so that it looks square.
class Camera {
 public:
  static constexpr int tile_columns = 2;

  /// Stands still while the eye stays near the middle, since each move redraws the whole map. Shows
  /// as little as it can of what lies beyond the map.
  void follow(Vec eye, const TileMap& map, Size size);
  /// In place of `follow`: keeps the eye in the very middle, as far as the map's edges allow. The
  /// pane starts at a whole tile. Returns how far into that tile the window starts.
  Offset glide(Vec eye, const TileMap& map, Offset window);
  /// The next `follow` puts the eye in the very middle.
  void reset() { placed_ = false; }

  /// Where a glyph of some width starts, if its middle is at a place.
  Point point_of(Vec place, int glyph_columns = tile_columns) const;
  Point point_of(Cell cell) const;
  /// The middle of a character.
  Vec place_of(Point point) const;
  Vec place_at(Offset offset) const;
  /// What `point_of` has rounded away.
  Offset slip_of(Vec place, int glyph_columns) const;

 private:
  /// The pane's top left corner, counted from the map's.
  Point corner_;
  bool placed_ = false;
};

}  // namespace sametick::display
