#include "client/display/map_layer.hpp"

#include <cmath>

namespace sametick::display {
namespace {

/// A map is shown whole if its cells can then be at least this large, beside those of the text.
constexpr double least_zoom = 0.7;
constexpr double most_zoom = 2;
/// Of any other map at least this much is shown, unless its cells would be smaller than the text's.
constexpr Size least_window{80, 28};

/// How large cells can be, beside the field's own, for so many of them to fit.
double fitting_zoom(Size field, Size cells) {
  return std::min(static_cast<double>(field.columns) / std::max(cells.columns, 1),
                  static_cast<double>(field.rows) / std::max(cells.rows, 1));
}

}  // namespace

Pane MapLayer::begin(const Pane& field, Camera& camera, Vec eye, const TileMap& map) {
  field.fill(clear);
  field_origin_ = field.origin();
  field_size_ = field.size();
  double wanted = fitting_zoom(field_size_, {map.width() * Camera::tile_columns, map.height()});
  if (wanted < least_zoom) wanted = std::max(fitting_zoom(field_size_, least_window), 1.0);
  cell_ = std::max(static_cast<int>(std::min(wanted, most_zoom) * screen_cell_), 1);

  const double zoom = static_cast<double>(cell_) / screen_cell_;
  const Offset window{field.columns() / zoom, field.rows() / zoom};
  scroll_ = camera.glide(eye, map, window);
  ground_ = Canvas({static_cast<int>(std::ceil(window.columns)) + Camera::tile_columns,
                    static_cast<int>(std::ceil(window.rows)) + 1},
                   false);
  sprites_.clear();
  return Pane(ground_);
}

void MapLayer::add(Point point, Offset slip, std::string_view text, const Style& style) {
  const int columns = Pane(ground_).width(text);
  if (point.column + columns < 0 || point.column > ground_.size().columns || point.row < -1 ||
      point.row > ground_.size().rows)
    return;
  Canvas line({columns, 1}, false);
  // What is wider than a tile is a label, which could not be read among the tiles' glyphs.
  if (columns <= Camera::tile_columns) Pane(line).fill(clear);
  Pane(line).write({}, text, style);
  add_spots(line, {point.column + slip.columns, point.row + slip.rows});
}

void MapLayer::add_spots(const Canvas& canvas, Offset corner) {
  const Size size = canvas.size();
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      const Spot& spot = canvas.at({column, row});
      const bool is_blank = spot.character == U' ' && spot.background == clear && !spot.reverse;
      if (is_blank || spot.character == 0) continue;
      sprites_.push_back(
          {{corner.columns + column - scroll_.columns, corner.rows + row - scroll_.rows},
           spot,
           column + 1 < size.columns && canvas.at({column + 1, row}).character == 0});
    }
  }
}

Offset MapLayer::pointer_at(Point point) const {
  const double zoom = static_cast<double>(cell_) / screen_cell_;
  return {(point.column - field_origin_.column + pointer_.columns) / zoom + scroll_.columns,
          (point.row - field_origin_.row + pointer_.rows) / zoom + scroll_.rows};
}

}  // namespace sametick::display
