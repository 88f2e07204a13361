#include "server/players/leaderboards.hpp"

#include <deque>

namespace sametick::players {
namespace {

struct RankedRow {
  std::int64_t place = 0;
  std::string player;
  std::string value;
};

/// Moves a window of one page down the board, and keeps it when a wanted player is in its middle.
/// Near either end of the board, the page is the first or the last.
std::map<std::string, std::deque<RankedRow>> read_windows(
    PlayerTables& tables, const std::string& game, const Leaderboard& board,
    const std::set<std::string, std::less<>>& players) {
  std::map<std::string, std::deque<RankedRow>> pages;
  std::deque<RankedRow> window;
  // Each is a player, and how many rows must have been read for that player's page to be whole.
  std::deque<std::pair<std::string, std::int64_t>> open{{"", board.size}};
  std::int64_t rows = 0;
  tables.read_ranking(game, board, [&](std::span<const std::string_view> row) {
    ++rows;
    const bool ties = !window.empty() && window.back().value == row[1];
    window.push_back({ties ? window.back().place : rows, std::string(row[0]), std::string(row[1])});
    if (window.size() > board.size) window.pop_front();
    if (players.contains(row[0]))
      open.emplace_back(row[0], std::max<std::int64_t>(board.size, rows + board.size / 2));
    for (; !open.empty() && open.front().second <= rows; open.pop_front())
      pages[open.front().first] = window;
    return pages.size() <= players.size();
  });
  for (const auto& [player, whole_at] : open) pages[player] = window;
  return pages;
}

}  // namespace

std::map<std::string, std::vector<Rank>> read_pages(
    PlayerTables& tables, const std::string& game, const Leaderboard& board,
    const std::set<std::string, std::less<>>& players) {
  const auto windows = read_windows(tables, game, board, players);
  std::map<std::string, Value> values;
  std::vector<std::string> shown;
  for (const auto& [viewer, window] : windows) {
    for (const RankedRow& row : window) {
      const auto [value, is_new] = values.try_emplace(row.player);
      if (!is_new) continue;
      shown.push_back(row.player);
      value->second = fields_of({{board.state.str(), row.value}}).front().value;
    }
  }
  std::map<std::string, std::string> names = tables.names_of(game, shown);

  std::map<std::string, std::vector<Rank>> pages;
  for (const auto& [viewer, window] : windows) {
    std::vector<Rank>& page = pages[viewer];
    for (const RankedRow& row : window)
      page.push_back({row.place, names[row.player], values[row.player], row.player == viewer});
  }
  return pages;
}

}  // namespace sametick::players
