#pragma once

#include <cstdint>
#include <unordered_map>

#include "client/display/map_layer.hpp"

namespace sametick::web {

/// A frame as the 32-bit words that page/picture.ts reads.
///
///     header   the screen's columns and rows; the field's column, row, columns and rows; the
///              width of the map's cells; the ground's columns and rows; its scroll, x and y; the
///              number of sprites
///     screen   a cell for each spot, row by row
///     ground   the same
///     sprites  x, y and a cell for each
///
/// A cell is three words: a glyph's number with the flags below, the ink, and the paper, which may
/// be MapLayer::clear. Widths, scrolls and places are in pixels.
class Picture {
 public:
  static constexpr std::int32_t bold = 1 << 28;
  static constexpr std::int32_t wide = 1 << 29;

  /// Takes the screen's first `rows`. The words are valid until the next call.
  const std::int32_t* encode(const display::Canvas& screen, int rows,
                             const display::MapLayer& layer);
  /// A glyph keeps its number. Number 0 is the right half of a wide one, and 1 is a space.
  const std::string& glyph(std::size_t number) const { return glyphs_.at(number); }

 private:
  void add_cells(const display::Canvas& canvas, int rows);
  void add_cell(const display::Spot& spot, bool is_wide);
  std::int32_t number_of(const display::Spot& spot);

  std::vector<std::int32_t> words_;
  std::vector<std::string> glyphs_{"", " "};
  std::unordered_map<std::string, std::int32_t> numbers_;
};

}  // namespace sametick::web
