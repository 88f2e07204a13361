#include "sim/content/tiled/object.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "sim/content/tiled/tile_data.hpp"

namespace sametick::tiled {
namespace {

struct Box {
  Point middle;
  Point size;
};

/// Where a rectangle, an ellipse or a tile is drawn, from its object's position.
Box box_of(const Object& object) {
  if (!object.tile) return {{object.size.x / 2, object.size.y / 2}, object.size};
  const auto [tileset, tile] = *object.tile;
  if (tileset == nullptr) return {{object.size.x / 2, -object.size.y / 2}, object.size};

  const Point image = tile != nullptr && tile->size.x != 0 ? tile->size : tileset->tile_size;
  const Point size = object.size.x == 0 && object.size.y == 0 ? image : object.size;
  const auto middle = [](std::int64_t length, std::int64_t image_length, std::int64_t halves,
                         std::int64_t offset) {
    // The tileset's offset stretches with the object.
    const std::int64_t image_pixels = std::max<std::int64_t>(image_length / Fixed::scale, 1);
    const std::int64_t shift = Fixed::divide(offset / Fixed::scale * length, image_pixels);
    constexpr std::int64_t most = std::int64_t{1} << 44;
    return length * (1 - halves) / 2 + std::clamp(shift, -most, most);
  };
  return {{middle(size.x, image.x, tileset->anchor_halves.x, tileset->offset.x),
           middle(size.y, image.y, tileset->anchor_halves.y, tileset->offset.y)},
          size};
}

std::vector<Point> corners_of(Box box, Shape::Form form) {
  const Point half{box.size.x / 2, box.size.y / 2};
  if (form != Shape::Form::ellipse) {
    const Point other{half.x, -half.y};
    return {box.middle - half, box.middle + other, box.middle + half, box.middle - other};
  }
  constexpr int sides = 64;
  std::vector<Point> corners;
  for (int side = 0; side < sides; ++side) {
    const Vec unit = direction(Fixed::ratio(side, sides));
    corners.push_back(box.middle + Point{Fixed::divide(half.x * unit.x.raw, Fixed::scale),
                                         Fixed::divide(half.y * unit.y.raw, Fixed::scale)});
  }
  return corners;
}

}  // namespace

const std::string& Object::kind() const {
  if (!class_name.empty()) return class_name;
  const bool tile_has_class = tile && tile->tile != nullptr && !tile->tile->class_name.empty();
  return tile_has_class ? tile->tile->class_name : name;
}

bool Object::has_extent() const {
  if (shape.form == Shape::Form::point || shape.form == Shape::Form::text) return false;
  return shape.points || tile || size.x != 0 || size.y != 0;
}

Point Object::middle() const {
  if (shape.form == Shape::Form::point) return position;
  return position + Rotation(degrees)(shape.points ? shape.middle : box_of(*this).middle);
}

std::vector<Point> Object::outline(Point least_size) const {
  Box box = box_of(*this);
  box.size = {std::max(std::abs(box.size.x), least_size.x),
              std::max(std::abs(box.size.y), least_size.y)};
  std::vector<Point> corners = shape.points ? *shape.points : corners_of(box, shape.form);
  const Rotation rotate(degrees);
  for (Point& corner : corners) corner = position + rotate(corner);
  return corners;
}

Object read_object(const Element& element, const Object& base, const TilesetsByGid& tilesets,
                   Budget& budget) {
  const auto own_or = [](std::string_view own, std::string_view inherited) {
    return std::string(own.empty() ? inherited : own);
  };
  Object object{
      .name = own_or(element.get("name"), base.name),
      .class_name = own_or(element.class_name(), base.class_name),
      .properties = read_properties(element, budget),
      .position = read_pixels(element, "x", "y"),
      .size = read_pixels(element, "width", "height"),
      .degrees = element.get("rotation").empty() ? base.degrees : element.decimal("rotation"),
      .shape = read_shape(element, budget).value_or(base.shape),
      .tile = base.tile};
  inherit(object.properties, base.properties, element, budget);
  if (object.size.x == 0 && object.size.y == 0) object.size = base.size;
  const auto gid = static_cast<std::uint32_t>(
      element.integer("gid", 0, std::numeric_limits<std::uint32_t>::max()));
  if (without_flips(gid) != 0) object.tile = find_tile(tilesets, gid);
  element.spend(budget.memory_bytes,
                object.name.size() + object.class_name.size() + object.kind().size());
  return object;
}

}  // namespace sametick::tiled
