#include "client/display/dialogs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace sametick::display {
namespace {

constexpr int text_columns = 74;
constexpr int message_columns = 60;
/// For its footer.
constexpr int least_menu_columns = 25;

double in_ms(client::Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

/// The part of a pane in whose middle a menu with an inside of this size stands.
Pane menu_frame(const Pane& pane, Menu::Position position, Size inside) {
  const Size outer{inside.columns + 4, inside.rows + 2};
  switch (position) {
    case Menu::Position::top: return pane.part({}, {pane.columns(), outer.rows});
    case Menu::Position::bottom: return pane.part({0, pane.rows() - outer.rows}, pane.size());
    case Menu::Position::left: return pane.part({}, {outer.columns, pane.rows()});
    case Menu::Position::right: return pane.part({pane.columns() - outer.columns, 0}, pane.size());
    default: return pane;
  }
}

void draw_entries(const Pane& pane, const std::vector<shown::MenuEntry>& entries,
                  std::size_t selected) {
  const auto rows = static_cast<std::size_t>(pane.rows());
  const std::size_t first = selected < rows ? 0 : selected + 1 - rows;
  for (std::size_t i = first; i < std::min(entries.size(), first + rows); ++i) {
    const int row = static_cast<int>(i - first);
    Style style{.bold = i == selected, .reverse = i == selected};
    if (entries[i].disabled) style.color = theme::faint;
    pane.repeat({0, row}, pane.columns(), " ", style);
    if (i < 9 && !entries[i].disabled)
      pane.write({1, row}, std::to_string(i + 1), i == selected ? style : Style{theme::accent});
    pane.write({3, row}, pane.fit(entries[i].label, pane.columns() - 3), style);
  }
}

}  // namespace

void draw_hints(const Pane& pane, const std::vector<Hint>& hints) {
  int column = 1;
  for (const Hint& hint : hints) {
    if (column + pane.width(hint.keys) + 1 + pane.width(hint.purpose) > pane.columns()) return;
    column = pane.write({column, 0}, hint.keys, {theme::accent});
    column = pane.write({column + 1, 0}, hint.purpose, {theme::faint}) + 2;
  }
}

int draw_help(const Pane& pane, const shown::Game& game, const std::vector<Hint>& hints,
              std::string_view advice, int scroll) {
  const int columns = std::min(text_columns, pane.columns() - 4);
  const std::vector<std::string> story = pane.wrap(game.help, columns);
  const std::vector<std::string> closing = pane.wrap(advice, columns);
  const int sides = columns == text_columns ? 2 : 1;
  const int hint_rows = (static_cast<int>(hints.size()) + sides - 1) / sides;
  const auto with_gap = [](const auto& lines) {
    return lines.empty() ? 0 : static_cast<int>(lines.size()) + 1;
  };
  const int rows = with_gap(story) + hint_rows + with_gap(closing);
  const int hidden = std::max(rows + 2 - pane.rows(), 0);
  const Pane inside = pane.box({columns, rows}, game.title,
                               hidden > 0 ? "up/down scroll, esc closes" : "esc closes");
  int row = -std::min(scroll, hidden);
  for (const std::string& line : story) inside.write({0, row++}, line);
  if (!story.empty()) ++row;
  for (int i = 0; i < std::ssize(hints); ++i) {
    constexpr int purpose_columns = 13;
    const Hint& hint = hints[static_cast<std::size_t>(i)];
    const Point point{i / hint_rows * (columns / 2 + 6), row + i % hint_rows};
    const int room = (sides == 2 && i < hint_rows ? columns / 2 + 5 : columns) - point.column;
    const int end = inside.write(point, pane.fit(hint.purpose, room / 2), {theme::faint});
    const int start = std::max(end + 1, point.column + purpose_columns);
    inside.write({start, point.row}, pane.fit(hint.keys, point.column + room - start),
                 {theme::accent});
  }
  row += hint_rows + 1;
  for (const std::string& line : closing) inside.write({0, row++}, line, {theme::faint});
  return hidden;
}

void draw_menu(const Pane& pane, const shown::Menu& menu, std::size_t selected,
               std::string_view heading) {
  const bool is_at_side =
      menu.position == Menu::Position::left || menu.position == Menu::Position::right;
  const bool is_at_edge =
      menu.position == Menu::Position::top || menu.position == Menu::Position::bottom;
  const int most_columns = (is_at_side ? pane.columns() / 2 : pane.columns()) - 4;
  int columns = std::max({pane.width(heading) + 4, pane.width(menu.title) + 2, least_menu_columns});
  for (const shown::MenuEntry& entry : menu.entries)
    columns = std::max(columns, pane.width(entry.label) + 4);
  for (const std::string& paragraph : menu.text)
    columns = std::max(
        columns, std::min(pane.width(paragraph), is_at_edge ? text_columns : message_columns));
  columns = std::min(columns, most_columns);
  std::vector<std::string> lines;
  for (const std::string& paragraph : menu.text) {
    for (std::string& line : pane.wrap(paragraph, columns)) lines.push_back(std::move(line));
  }
  if (!lines.empty() && !menu.entries.empty()) lines.emplace_back();
  if (!heading.empty()) lines.push_back("   " + std::string(heading));

  const int count = static_cast<int>(menu.entries.size());
  const int top = static_cast<int>(lines.size());
  const int most_rows = (is_at_edge ? std::max(pane.rows() / 2, top + 5) : pane.rows()) - 2;
  const Size size{columns, std::min({top + count, most_rows, pane.rows() - 2})};
  // The text gives way to the entries.
  const int text_rows = std::max(std::min(top, size.rows - std::min(count, 3)), 0);
  selected = std::min(selected, std::max<std::size_t>(menu.entries.size(), 1) - 1);
  const std::string footer = size.rows - text_rows < count
                                 ? fmt::format("{} of {}, esc closes", selected + 1, count)
                                 : "enter picks, esc closes";
  const Pane box = menu_frame(pane, menu.position, size).box(size, menu.title, footer);
  for (int row = 0; row < text_rows; ++row) {
    const bool is_cut = row == text_rows - 1 && text_rows < top - 1;
    box.write({0, row}, is_cut ? "..." : lines[static_cast<std::size_t>(row)],
              {heading.empty() ? theme::text : theme::faint});
  }
  draw_entries(box.part({0, text_rows}, box.size()), menu.entries, selected);
}

void draw_network(const Pane& pane, const client::Statistics& statistics) {
  const std::array<std::pair<const char*, std::string>, 8> lines{{
      {"Round trip", fmt::format("{:.0f} ms", in_ms(statistics.round_trip))},
      {"Jitter", fmt::format("{:.0f} ms", in_ms(statistics.jitter))},
      {"Loss", fmt::format("{:.0f} %", statistics.loss * 100)},
      {"Down", fmt::format("{:.1f} kB/s", statistics.received_bytes_per_s / 1000)},
      {"Up", fmt::format("{:.1f} kB/s", statistics.sent_bytes_per_s / 1000)},
      {"Snapshot gap", fmt::format("{:.0f} ms", in_ms(statistics.snapshot_gap))},
      {"Corrections", std::to_string(statistics.corrections)},
      {"Late inputs", std::to_string(statistics.late_inputs)},
  }};
  const Size size{22, static_cast<int>(lines.size())};
  const Pane inside = pane.part({}, {size.columns + 4, size.rows + 2}).box(size, "Network");
  int row = 0;
  for (const auto& [label, value] : lines) {
    inside.write({0, row}, label, {theme::faint});
    inside.write_right(row++, value);
  }
}

void draw_message(const Pane& pane, std::string_view title, std::string_view text,
                  std::string_view footer) {
  const std::vector<std::string> lines =
      pane.wrap(text, std::min(message_columns, pane.columns() - 4));
  int columns = 0;
  for (const std::string& line : lines) columns = std::max(columns, pane.width(line));
  const Pane inside = pane.box({columns, static_cast<int>(lines.size()) + 2}, title, footer);
  int row = 1;
  for (const std::string& line : lines) inside.write({0, row++}, line);
}

}  // namespace sametick::display
