#include "client/display/map_layer.hpp"

#include <cmath>

namespace sametick::display {
namespace {

/// A map is shown whole if its cells can then be at least this large, beside those of the text.
constexpr double least_zoom = 0.7;
constexpr double most_zoom = 2.5;

}  // namespace

Pane MapLayer::begin(const Pane& field, Camera& camera, Vec eye, const TileMap& map) {
  field.fill(clear);
  field_origin_ = field.origin();
  field_size_ = field.size();
  const double fitting = std::min(
      static_cast<double>(field.columns()) / std::max(map.width() * Camera::tile_columns, 1),
      static_cast<double>(field.rows()) / std::max(map.height(), 1));
  const double wanted = fitting < least_zoom ? 1 : std::min(fitting, most_zoom);
  cell_ = std::max(static_cast<int>(wanted * screen_cell_), 1);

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
  Pane(line).fill(clear);
  Pane(line).write({}, text, style);
  add_spots(line, {point.column + slip.columns, point.row + slip.rows});
}

void MapLayer::add_spots(const Canvas& canvas, Offset corner) {
  const Size size = canvas.size();
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      const Spot& spot = canvas.at({column, row});
      if (spot.character == 0 || (spot.character == U' ' && !spot.reverse)) continue;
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
