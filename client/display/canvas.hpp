#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/display/theme.hpp"

namespace sametick::display {

/// A place on a canvas, from the top left.
struct Point {
  int column = 0;
  int row = 0;

  friend bool operator==(Point, Point) = default;
};

struct Size {
  int columns = 0;
  int rows = 0;

  friend bool operator==(Size, Size) = default;
};

struct Style {
  Color color = theme::text;
  /// Unset keeps the background that is there.
  std::optional<Color> background;
  bool bold = false;
  /// Swaps the two colours, which shows even where there are none.
  bool reverse = false;
};

/// One column of one row.
struct Spot {
  /// Zero in the right half of a wide character.
  char32_t character = U' ';
  /// The combining marks, and then zeros. Tibetan's stacks are the deepest in ordinary text.
  std::array<char32_t, 6> marks{};
  Color color = theme::text;
  Color background = theme::ground;
  bool bold = false;
  bool reverse = false;

  void append_to(std::string& text) const;
  friend bool operator==(const Spot&, const Spot&) = default;
};

/// A grid of characters. No control character, and no half of a wide one, can get onto it. An
/// `ascii` canvas shows a question mark for any other character.
class Canvas {
 public:
  Canvas(Size size, bool ascii);

  Size size() const { return size_; }
  bool ascii() const { return ascii_; }
  const Spot& at(Point point) const { return spots_[index(point)]; }
  /// A line for each row, without trailing spaces.
  std::string text() const;

  friend bool operator==(const Canvas&, const Canvas&) = default;

 private:
  friend class Pane;

  std::size_t index(Point point) const;
  void put(Point point, char32_t character, int width, const Style& style);

  Size size_;
  bool ascii_;
  std::vector<Spot> spots_;
};

/// A rectangle of a canvas, with coordinates of its own. What falls outside it is cut off.
class Pane {
 public:
  explicit Pane(Canvas& canvas) : canvas_(&canvas), size_(canvas.size()) {}

  int columns() const { return size_.columns; }
  int rows() const { return size_.rows; }
  Size size() const { return size_; }
  Point origin() const { return origin_; }
  bool ascii() const { return canvas_->ascii(); }
  /// Shrunk, if need be, to lie inside this one.
  Pane part(Point corner, Size size) const;
  /// One of two spellings, as the canvas allows.
  std::string_view either(std::string_view unicode, std::string_view plain) const {
    return ascii() ? plain : unicode;
  }

  /// How many columns a text takes.
  int width(std::string_view text) const;
  /// Cut to at most so many columns, with a sign where it was cut.
  std::string fit(std::string_view text, int most_columns) const;
  /// Broken at line feeds, and between words where a line would be too wide.
  std::vector<std::string> wrap(std::string_view text, int most_columns) const;

  /// Returns the column after the text.
  int write(Point point, std::string_view text, const Style& style = {}) const;
  void write_centered(int row, std::string_view text, const Style& style = {}) const;
  /// Ends at the right edge.
  void write_right(int row, std::string_view text, const Style& style = {}) const;
  /// `glyph` is one column wide.
  void repeat(Point point, int count, std::string_view glyph, const Style& style) const;
  void fill(Color background) const;
  /// Clears a titled frame in the middle, and returns its inside: `inside` large if that fits.
  Pane box(Size inside, std::string_view title, std::string_view footer = {}) const;

 private:
  Canvas* canvas_;
  Point origin_;
  Size size_;
};

}  // namespace sametick::display
