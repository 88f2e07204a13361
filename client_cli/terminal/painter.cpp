#include "client_cli/terminal/painter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sametick::terminal {
namespace {

using display::Point;
using display::Spot;

struct Channels {
  explicit Channels(Color color)
      : red(static_cast<int>(color >> 16 & 0xff)),
        green(static_cast<int>(color >> 8 & 0xff)),
        blue(static_cast<int>(color & 0xff)) {}

  int distance(int other_red, int other_green, int other_blue) const {
    const auto square = [](int number) { return number * number; };
    return square(red - other_red) + square(green - other_green) + square(blue - other_blue);
  }

  int red, green, blue;
};

/// The nearest in xterm's 6 x 6 x 6 cube or on its ramp of 24 greys.
int palette_index(Channels color) {
  const auto step = [](int value) { return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40; };
  const auto level = [&](int value) { return step(value) == 0 ? 0 : 55 + 40 * step(value); };
  const int grey = std::clamp(((color.red + color.green + color.blue) / 3 - 3) / 10, 0, 23);
  const int shade = 8 + 10 * grey;
  if (color.distance(shade, shade, shade) <
      color.distance(level(color.red), level(color.green), level(color.blue))) {
    return 232 + grey;
  }
  return 16 + 36 * step(color.red) + 6 * step(color.green) + step(color.blue);
}

/// Keeps the hue rather than the brightness, so that dark text stays visible.
int basic_code(Channels color, bool background) {
  const int top = std::max({color.red, color.green, color.blue});
  const auto strong = [&](int value) { return value * 3 > top * 2 ? 1 : 0; };
  const int hue = strong(color.red) + 2 * strong(color.green) + 4 * strong(color.blue);
  if (background) return top < 0x60 ? 40 : 40 + hue;
  if (top < 0x10) return 30;
  if (hue == 7) return top < 0xa0 ? 90 : top < 0xe8 ? 37 : 97;
  return (top < 0xc0 ? 30 : 90) + hue;
}

}  // namespace

std::string Painter::color_code(Color color, bool background) const {
  const Channels parts(color);
  const int layer = background ? 48 : 38;
  switch (colors_) {
    case Colors::none: break;
    case Colors::sixteen: return fmt::format(";{}", basic_code(parts, background));
    case Colors::palette: return fmt::format(";{};5;{}", layer, palette_index(parts));
    case Colors::direct:
      return fmt::format(";{};2;{};{};{}", layer, parts.red, parts.green, parts.blue);
  }
  return "";
}

void Painter::take_pen(const Spot& spot, std::string& bytes) {
  std::string change;
  const auto take = [&](std::string& held, std::string wanted) {
    if (held != wanted) change += held = std::move(wanted);
  };
  take(pen_.effects, fmt::format(";0{}{}", spot.bold ? ";1" : "", spot.reverse ? ";7" : ""));
  if (!change.empty()) pen_.color = pen_.background = "";
  if (spot.character != U' ' || spot.reverse) take(pen_.color, color_code(spot.color, false));
  take(pen_.background, color_code(spot.background, true));
  if (!change.empty()) bytes += fmt::format("\x1b[{}m", change.substr(1));
}

std::string Painter::paint(const display::Canvas& canvas) {
  const display::Size size = canvas.size();
  const bool anew = !shown_ || shown_->size() != size;
  if (anew) pen_ = {};
  std::string bytes;
  Point cursor{-1, -1};
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      const Point point{column, row};
      const Spot& spot = canvas.at(point);
      if (spot.character == 0 || (!anew && spot == shown_->at(point))) continue;
      if (cursor.row != row) {
        bytes += fmt::format("\x1b[{};{}H", row + 1, column + 1);
      } else if (cursor.column != column) {
        bytes += fmt::format("\x1b[{}G", column + 1);
      }
      take_pen(spot, bytes);
      spot.append_to(bytes);
      // After a wide character this is short by one, so the next is placed by its column. That
      // keeps the rest straight on a terminal that takes another view of the width.
      cursor = {column + 1, row};
    }
  }
  shown_ = canvas;
  return bytes;
}

}  // namespace sametick::terminal
