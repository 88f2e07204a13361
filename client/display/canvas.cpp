#include "client/display/canvas.hpp"

#include <algorithm>
#include <cassert>

#include "base/text/utf8.hpp"
#include "base/text/width.hpp"

namespace sametick::display {
namespace {

struct Letter {
  char32_t character;
  int width;
};

Letter take_letter(std::string_view& text, bool ascii) {
  const char32_t character = take_character(text).value_or(U'?');
  if (character >= U' ' && character <= U'~') return {character, 1};
  const int width = ascii || is_control(character) ? -1 : character_width(character);
  return width < 0 ? Letter{U'?', 1} : Letter{character, width};
}

/// How many bytes of a text fit in so many columns.
std::size_t bytes_within(std::string_view text, int columns, bool ascii) {
  std::string_view rest = text;
  while (!rest.empty()) {
    const std::size_t taken = text.size() - rest.size();
    columns -= take_letter(rest, ascii).width;
    if (columns < 0) return taken;
  }
  return text.size();
}

/// Joiners and variation selectors take no column, but terminals disagree on what they do to the
/// width of their neighbours.
bool is_plain_mark(char32_t character) {
  const auto within = [&](char32_t first, char32_t last) {
    return character >= first && character <= last;
  };
  return !within(0x2000, 0x206f) && !within(0xfe00, 0xfe0f) && !within(0xfeff, 0xffff) &&
         character < 0xe0000;
}

}  // namespace

void Spot::append_to(std::string& text) const {
  if (character != 0) append_character(text, character);
  for (const char32_t mark : marks) {
    if (mark != 0) append_character(text, mark);
  }
}

Canvas::Canvas(Size size, bool ascii) : size_(size), ascii_(ascii), spots_(index({0, size.rows})) {}

std::size_t Canvas::index(Point point) const {
  return static_cast<std::size_t>(point.row) * static_cast<std::size_t>(size_.columns) +
         static_cast<std::size_t>(point.column);
}

std::string Canvas::text() const {
  std::string lines;
  for (int row = 0; row < size_.rows; ++row) {
    for (int column = 0; column < size_.columns; ++column) at({column, row}).append_to(lines);
    lines.erase(lines.find_last_not_of(' ') + 1);
    lines += '\n';
  }
  return lines;
}

void Canvas::put(Point point, char32_t character, int width, const Style& style) {
  assert(point.column >= 0 && point.column + width <= size_.columns && point.row < size_.rows);
  const std::size_t first = index(point);
  const std::size_t end = first + static_cast<std::size_t>(width);
  // A wide character that loses one half loses both.
  if (spots_[first].character == 0) spots_[first - 1].character = U' ';
  if (end < spots_.size() && spots_[end].character == 0) spots_[end].character = U' ';
  const Color background = style.background.value_or(spots_[first].background);
  for (std::size_t i = first; i < end; ++i)
    spots_[i] = {
        i == first ? character : 0, {}, style.color, background, style.bold, style.reverse};
}

Pane Pane::part(Point corner, Size size) const {
  const int left = std::clamp(corner.column, 0, columns());
  const int top = std::clamp(corner.row, 0, rows());
  Pane inner = *this;
  inner.origin_ = {origin_.column + left, origin_.row + top};
  inner.size_ = {std::clamp(size.columns, 0, columns() - left),
                 std::clamp(size.rows, 0, rows() - top)};
  return inner;
}

int Pane::width(std::string_view text) const {
  int total = 0;
  while (!text.empty()) total += take_letter(text, ascii()).width;
  return total;
}

std::string Pane::fit(std::string_view text, int most_columns) const {
  if (width(text) <= most_columns) return std::string(text);
  if (most_columns <= 0) return {};
  return std::string(text.substr(0, bytes_within(text, most_columns - 1, ascii())))
      .append(either("…", "~"));
}

std::vector<std::string> Pane::wrap(std::string_view text, int most_columns) const {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    std::size_t length = bytes_within(line, std::max(most_columns, 2), ascii());
    if (const std::size_t space = line.rfind(' ', length);
        length < line.size() && space != std::string_view::npos && space > 0) {
      length = space;
    }
    lines.emplace_back(line.substr(0, length));
    text.remove_prefix(length);
    if (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

int Pane::write(Point point, std::string_view text, const Style& style) const {
  if (point.row < 0 || point.row >= rows()) return point.column + width(text);
  Spot* previous = nullptr;
  while (!text.empty()) {
    const Letter letter = take_letter(text, ascii());
    if (letter.width == 0) {
      if (previous == nullptr || !is_plain_mark(letter.character)) continue;
      const auto free = std::find(previous->marks.begin(), previous->marks.end(), 0);
      if (free != previous->marks.end()) *free = letter.character;
      continue;
    }
    previous = nullptr;
    if (point.column >= 0 && point.column + letter.width <= columns()) {
      const Point place{origin_.column + point.column, origin_.row + point.row};
      canvas_->put(place, letter.character, letter.width, style);
      previous = &canvas_->spots_[canvas_->index(place)];
    }
    point.column += letter.width;
  }
  return point.column;
}

void Pane::write_centered(int row, std::string_view text, const Style& style) const {
  const std::string fitted = fit(text, columns());
  write({(columns() - width(fitted)) / 2, row}, fitted, style);
}

void Pane::write_right(int row, std::string_view text, const Style& style) const {
  write({columns() - width(text), row}, text, style);
}

void Pane::repeat(Point point, int count, std::string_view glyph, const Style& style) const {
  for (int i = 0; i < count; ++i) write({point.column + i, point.row}, glyph, style);
}

void Pane::fill(Color background) const {
  for (int row = 0; row < rows(); ++row)
    repeat({0, row}, columns(), " ", {.background = background});
}

Pane Pane::box(Size inside, std::string_view title, std::string_view footer) const {
  const int wanted = std::max({inside.columns, width(title) + 2, width(footer) + 2}) + 4;
  const Size outer{std::min(wanted, columns()), std::min(inside.rows + 2, rows())};
  const Pane frame = part({(columns() - outer.columns) / 2, (rows() - outer.rows) / 2}, outer);
  const Style edge{theme::edge};
  const int right = outer.columns - 1;
  const int bottom = outer.rows - 1;
  frame.fill(theme::panel);
  for (const int row : {0, bottom}) frame.repeat({1, row}, right - 1, either("─", "-"), edge);
  for (int row = 1; row < bottom; ++row)
    for (const int column : {0, right}) frame.write({column, row}, either("│", "|"), edge);
  frame.write({0, 0}, either("╭", "+"), edge);
  frame.write({right, 0}, either("╮", "+"), edge);
  frame.write({0, bottom}, either("╰", "+"), edge);
  frame.write({right, bottom}, either("╯", "+"), edge);
  const auto padded = [&](std::string_view text) {
    return text.empty() ? "" : ' ' + fit(text, right - 5) + ' ';
  };
  frame.write({2, 0}, padded(title), {.color = theme::accent, .bold = true});
  frame.write({right - 1 - width(padded(footer)), bottom}, padded(footer), {theme::faint});
  return frame.part({2, 1}, {outer.columns - 4, outer.rows - 2});
}

}  // namespace sametick::display
