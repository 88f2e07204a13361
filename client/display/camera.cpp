#include "client/display/camera.hpp"

#include <algorithm>
#include <cmath>

namespace sametick::display {
namespace {

/// The eye may stray from the middle by the window's length over this.
constexpr int slack_divisor = 12;

int whole(double number) { return static_cast<int>(std::floor(number)); }

int follow_axis(int corner, bool placed, int eye, int map_length, int window) {
  if (map_length <= window) return (map_length - window) / 2;
  const int centered = eye - window / 2;
  const int slack = placed ? window / slack_divisor : 0;
  return std::clamp(std::clamp(corner, centered - slack, centered + slack), 0, map_length - window);
}

double glide_axis(double eye, double map_length, double window) {
  if (map_length <= window) return (map_length - window) / 2;
  return std::clamp(eye - window / 2, 0.0, map_length - window);
}

}  // namespace

void Camera::follow(Vec eye, const TileMap& map, Size size) {
  const int eye_column = whole(eye.x.to_double() * tile_columns + 0.5);
  corner_ = {
      follow_axis(corner_.column, placed_, eye_column, map.width() * tile_columns, size.columns),
      follow_axis(corner_.row, placed_, eye.y.floor(), map.height(), size.rows)};
  placed_ = true;
}

Offset Camera::glide(Vec eye, const TileMap& map, Offset window) {
  const double left = glide_axis(eye.x.to_double(), map.width(), window.columns / tile_columns);
  const double top = glide_axis(eye.y.to_double(), map.height(), window.rows);
  corner_ = {whole(left) * tile_columns, whole(top)};
  return {left * tile_columns - corner_.column, top - corner_.row};
}

Point Camera::point_of(Vec place, int glyph_columns) const {
  // A narrow glyph in the middle of a tile takes the tile's left column, as tiles' own glyphs do.
  const double left = place.x.to_double() * tile_columns - (glyph_columns == 1 ? 0.01 : 0.5);
  return {whole(left) - corner_.column, place.y.floor() - corner_.row};
}

Point Camera::point_of(Cell cell) const {
  return {cell.x * tile_columns - corner_.column, cell.y - corner_.row};
}

Vec Camera::place_of(Point point) const { return place_at({point.column + 0.5, point.row + 0.5}); }

Vec Camera::place_at(Offset offset) const {
  return {Fixed::from_double((corner_.column + offset.columns) / tile_columns),
          Fixed::from_double(corner_.row + offset.rows)};
}

Offset Camera::slip_of(Vec place, int glyph_columns) const {
  const Point point = point_of(place, glyph_columns);
  return {place.x.to_double() * tile_columns - glyph_columns / 2.0 - corner_.column - point.column,
          place.y.to_double() - 0.5 - corner_.row - point.row};
}

}  // namespace sametick::display
