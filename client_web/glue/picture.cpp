#include "client_web/glue/picture.hpp"

#include <cmath>

namespace sametick::web {

const std::int32_t* Picture::encode(const display::Canvas& screen, int rows,
                                    const display::MapLayer& layer) {
  const auto add_place = [&](display::Offset place) {
    words_.push_back(static_cast<std::int32_t>(std::lround(place.columns * layer.cell())));
    words_.push_back(static_cast<std::int32_t>(std::lround(place.rows * layer.cell() * 2)));
  };
  const display::Size ground = layer.ground().size();
  words_ = {screen.size().columns,
            rows,
            layer.field_origin().column,
            layer.field_origin().row,
            layer.field_size().columns,
            layer.field_size().rows,
            layer.cell(),
            ground.columns,
            ground.rows};
  add_place(layer.scroll());
  words_.push_back(static_cast<std::int32_t>(layer.sprites().size()));
  add_cells(screen, rows);
  add_cells(layer.ground(), ground.rows);
  for (const display::MapLayer::Sprite& sprite : layer.sprites()) {
    add_place(sprite.place);
    add_cell(sprite.spot, sprite.wide);
  }
  return words_.data();
}

void Picture::add_cells(const display::Canvas& canvas, int rows) {
  const int columns = canvas.size().columns;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      add_cell(canvas.at({column, row}),
               column + 1 < columns && canvas.at({column + 1, row}).character == 0);
    }
  }
}

void Picture::add_cell(const display::Spot& spot, bool is_wide) {
  const Color solid =
      spot.background == display::MapLayer::clear ? display::theme::ground : spot.background;
  words_.push_back(number_of(spot) | (spot.bold ? bold : 0) | (is_wide ? wide : 0));
  words_.push_back(static_cast<std::int32_t>(spot.reverse ? solid : spot.color));
  words_.push_back(static_cast<std::int32_t>(spot.reverse ? spot.color : spot.background));
}

std::int32_t Picture::number_of(const display::Spot& spot) {
  if (spot.character == 0) return 0;
  if (spot.character == U' ') return 1;
  std::string text;
  spot.append_to(text);
  const auto [entry, is_new] =
      numbers_.try_emplace(text, static_cast<std::int32_t>(glyphs_.size()));
  if (is_new) glyphs_.push_back(std::move(text));
  return entry->second;
}

}  // namespace sametick::web
