#pragma once

#include "client/display/camera.hpp"

namespace sametick::display {

/// The map, for a front end that draws in pixels and so can put things between cells. It lies under
/// the screen's canvas, and has cells of its own size. Any cell is twice as high as it is wide.
class MapLayer {
 public:
  /// The background of a spot that lets what lies under it show.
  static constexpr Color clear = 0x1000000;

  /// One character, at a place that is counted in the layer's cells from the field's corner.
  struct Sprite {
    Offset place;
    Spot spot;
    bool wide = false;
  };

  // ---- What the front end says

  /// The width of a cell of the screen's canvas, in pixels.
  void set_screen_cell(int pixels) { screen_cell_ = std::max(pixels, 1); }
  /// Where the mouse is within its cell of the screen's canvas, from 0 to 1.
  void set_pointer(Offset within_cell) { pointer_ = within_cell; }

  // ---- What it draws: the ground, moved up and left by `scroll`, and then the sprites in order

  /// The part of the screen's canvas through which the layer shows.
  Point field_origin() const { return field_origin_; }
  Size field_size() const { return field_size_; }
  /// The width of one of the layer's cells, in pixels.
  int cell() const { return cell_; }
  const Canvas& ground() const { return ground_; }
  Offset scroll() const { return scroll_; }
  const std::vector<Sprite>& sprites() const { return sprites_; }

  // ---- For WorldPicture

  /// Makes the field clear, picks the size of the cells and points the camera. Returns the ground.
  Pane begin(const Pane& field, Camera& camera, Vec eye, const TileMap& map);
  /// Adds a text that starts `slip` away from a point of the ground.
  void add(Point point, Offset slip, std::string_view text, const Style& style);
  /// Adds all that `draw` writes on a pane that is as large as the ground.
  void add_drawn(auto draw) {
    Canvas canvas(ground_.size(), false);
    Pane(canvas).fill(clear);
    draw(Pane(canvas));
    add_spots(canvas, {});
  }
  /// Where the mouse is on the ground, if it is in this cell of the screen's canvas.
  Offset pointer_at(Point point) const;

 private:
  void add_spots(const Canvas& canvas, Offset corner);

  int screen_cell_ = 1;
  Offset pointer_{0.5, 0.5};
  Point field_origin_;
  Size field_size_;
  int cell_ = 1;
  Canvas ground_{{}, false};
  Offset scroll_;
  std::vector<Sprite> sprites_;
};

}  // namespace sametick::display
