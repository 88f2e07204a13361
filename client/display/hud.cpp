#include "client/display/hud.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sametick::display {
namespace {

constexpr int bar_columns = 10;
constexpr int item_gap = 2;
constexpr int flashes_per_s = 4;
constexpr int turn_s = 3;
/// What the lines that take turns leave free, for a count such as "12/30".
constexpr int count_columns = 8;

std::string countdown_text(std::int64_t ticks, int tick_rate) {
  const std::int64_t seconds = (std::max<std::int64_t>(ticks, 0) + tick_rate - 1) / tick_rate;
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

std::string item_text(const shown::HudItem& item, Tick now, int tick_rate) {
  if (item.type == HudItem::Type::countdown) return countdown_text(item.due - now, tick_rate);
  if (item.type != HudItem::Type::list) return item.text;
  std::string text;
  for (const std::string& entry : item.items) text.append(text.empty() ? "" : ", ").append(entry);
  return text.empty() ? "-" : text;
}

}  // namespace

std::string match_word(const client::Client& client, const Name& state) {
  for (const Field& field : client.match_states())
    if (field.name == state) return shown::display(field.value);
  return {};
}

std::vector<Hud::Piece> Hud::bar(const Pane& pane, const shown::HudItem& item, Tick now,
                                 int tick_rate) {
  auto trend = std::find_if(trends_.begin(), trends_.end(),
                            [&](const Trend& known) { return known.label == item.label; });
  if (trend == trends_.end()) {
    if (trends_.size() == HudItem::max_items) trends_.clear();
    trend = trends_.insert(trends_.end(), {item.label, item.value, now + -tick_rate});
  }
  if (item.value < trend->value) trend->fell = now;
  trend->value = item.value;
  const bool flashing = now >= trend->fell && now - trend->fell < tick_rate / flashes_per_s;
  const Color color = flashing ? theme::alarm : item.color;

  const double share = item.full > 0 ? item.value / item.full : 0;
  const int filled =
      share > 0 ? static_cast<int>(std::ceil(std::min(share, 1.0) * bar_columns)) : 0;
  std::vector<Piece> pieces{{"", {color}}, {"", {theme::track}}};
  for (int i = 0; i < bar_columns; ++i)
    pieces[i < filled ? 0 : 1].text += i < filled ? pane.either("█", "#") : pane.either("░", "-");
  // As wide as when it is full, so that the items after it hold still.
  const std::size_t digits = fmt::formatted_size("{:.0f}", item.full);
  pieces.push_back({fmt::format(" {:<{}.0f}", item.value, digits), {.color = color, .bold = true}});
  return pieces;
}

void Hud::update(const Pane& pane, const std::vector<shown::HudItem>& items, Tick now,
                 int tick_rate) {
  if (columns_ != pane.columns()) rows_ = 1;
  columns_ = pane.columns();
  placed_.clear();
  Point next{1, 0};
  for (const shown::HudItem& item : items) {
    if (item.type == HudItem::Type::banner) continue;
    std::vector<Piece> pieces = item.type == HudItem::Type::bar
                                    ? bar(pane, item, now, tick_rate)
                                    : std::vector<Piece>{{item_text(item, now, tick_rate),
                                                          {.color = item.color, .bold = true}}};
    if (!item.label.empty()) pieces.insert(pieces.begin(), {item.label + ' ', {theme::faint}});
    int width = 0;
    for (const Piece& piece : pieces) width += pane.width(piece.text);
    const auto room = [&] { return columns_ - (next.row >= max_rows - 1 ? count_columns : 0); };
    if (next.column > 1 && next.column + width > room()) next = {1, next.row + 1};
    if (1 + width > room() && item.type != HudItem::Type::bar) {
      const std::string text = (item.label.empty() ? "" : pieces.front().text) + pieces.back().text;
      for (std::string& line : pane.wrap(text, columns_ - count_columns - 1))
        placed_.push_back({{1, next.row++}, {{std::move(line), pieces.back().style}}});
      continue;
    }
    placed_.push_back({next, std::move(pieces)});
    next.column += width + item_gap;
  }
  lines_ = placed_.empty() ? 1 : placed_.back().point.row + 1;
  const int turns = std::max(lines_ - max_rows + 1, 1);
  last_line_ =
      max_rows - 1 + static_cast<int>(now.count / (std::int64_t{turn_s} * tick_rate) % turns);
  rows_ = std::clamp(lines_, rows_, max_rows);
}

void Hud::draw(const Pane& pane) const {
  pane.fill(theme::panel);
  for (const Placed& item : placed_) {
    Point point = item.point;
    if (point.row >= max_rows - 1 && point.row != last_line_) continue;
    point.row = std::min(point.row, max_rows - 1);
    for (const Piece& piece : item.pieces)
      point.column = pane.write(point, piece.text, piece.style);
  }
  if (lines_ > max_rows)
    pane.write_right(max_rows - 1, fmt::format("{}/{} ", last_line_ + 1, lines_), {theme::faint});
}

int draw_banners(const Pane& pane, const std::vector<shown::HudItem>& items, int row) {
  for (const shown::HudItem& item : items) {
    if (item.type != HudItem::Type::banner) continue;
    for (const std::string& line : pane.wrap(item.text, pane.columns() - 4))
      pane.write_centered(row++, "  " + line + "  ", {item.color, theme::panel, true, true});
    ++row;
  }
  return row;
}

}  // namespace sametick::display
