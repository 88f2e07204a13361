#include "client/display/scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace sametick::display {
namespace {

constexpr int rank_columns = 4;
constexpr int min_name_columns = 8;
constexpr int max_name_columns = 24;
constexpr int max_score_columns = 16;
constexpr std::string_view bot_tag = " bot";

bool is_tagged(const shown::Player& player) {
  return player.bot && !player.name.starts_with("Bot ");
}

std::optional<double> points_of(const shown::Player& player) {
  return player.scores.empty() ? std::nullopt : number_in(player.scores[0]);
}

double merit(const shown::Player* player) {
  if (const std::optional<double> points = points_of(*player)) return *points;
  if (!player->scores.empty() && player->scores[0].type() == Type::flag)
    return player->scores[0].flag() ? 1 : 0;
  return std::numeric_limits<double>::lowest();
}

std::string score_text(const shown::Player& player, std::size_t column) {
  if (column >= player.scores.size() || !player.scores[column].is_set()) return {};
  const Value& score = player.scores[column];
  if (score.type() == Type::flag) return score.flag() ? "yes" : "no";
  return shown::display(score);
}

}  // namespace

Scoreboard::Scoreboard(const client::Client& client) : game_(&client.game()) {
  for (const shown::Player& player : client.players()) ranked_.push_back(&player);
  std::sort(ranked_.begin(), ranked_.end(), [](const auto* a, const auto* b) {
    return std::pair(merit(b), a->number) < std::pair(merit(a), b->number);
  });
  const auto own = client.player_number() ? client.player_number() : client.followed();
  for (std::size_t i = 0; i < ranked_.size(); ++i)
    if (ranked_[i]->number == own) own_ = i;
}

std::size_t Scoreboard::place_of(std::size_t rank) const {
  if (!points_of(*ranked_[rank])) return rank + 1;
  const auto first_equal =
      std::partition_point(ranked_.begin(), ranked_.end(),
                           [&](const auto* other) { return merit(other) > merit(ranked_[rank]); });
  return static_cast<std::size_t>(first_equal - ranked_.begin()) + 1;
}

std::string Scoreboard::standing() const {
  if (!own_ || ranked_.size() < 2 || !points_of(*ranked_[*own_])) return {};
  const std::size_t place = place_of(*own_);
  const auto last_digit = place % 100 / 10 == 1 ? 0 : place % 10;
  const char* ending = last_digit == 1   ? "st"
                       : last_digit == 2 ? "nd"
                       : last_digit == 3 ? "rd"
                                         : "th";
  return fmt::format("{}{} of {}", place, ending, ranked_.size());
}

int Scoreboard::name_columns(const Pane& pane) const {
  int widest = min_name_columns;
  for (const shown::Player* player : ranked_)
    widest =
        std::max(widest, pane.width(player->name) + (is_tagged(*player) ? pane.width(bot_tag) : 0));
  return std::min(widest, max_name_columns);
}

int Scoreboard::score_columns(const Pane& pane, std::size_t column) const {
  int widest = pane.width(game_->scoreboard[column].label);
  for (const shown::Player* player : ranked_)
    widest = std::max(widest, pane.width(score_text(*player, column)));
  return std::min(widest, max_score_columns) + 2;
}

Size Scoreboard::size(const Pane& pane) const {
  int columns = rank_columns + name_columns(pane);
  for (std::size_t i = 0; i < game_->scoreboard.size(); ++i) columns += score_columns(pane, i);
  return {columns, static_cast<int>(ranked_.size()) + 1};
}

void Scoreboard::draw_player(const Pane& pane, int row, std::size_t rank,
                             const std::vector<int>& edges) const {
  const shown::Player& player = *ranked_[rank];
  const TeamLook* team = game_->team_look(player.team);
  const bool own = rank == own_;
  const Color plain = own ? theme::bright : theme::text;
  const Style style{.color = team != nullptr ? team->color : plain, .bold = own, .reverse = own};
  if (own) pane.repeat({0, row}, pane.columns(), " ", style);
  const std::string place = fmt::format("{:>3}", place_of(rank));
  const int start =
      std::max(pane.write({0, row}, place, own ? style : Style{theme::faint}) + 1, rank_columns);
  const int end = pane.write({start, row}, pane.fit(player.name, edges[0] - start), style);
  if (is_tagged(player) && end + pane.width(bot_tag) <= edges[0])
    pane.write({end, row}, bot_tag, own ? style : Style{theme::edge});
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const std::string score = pane.fit(score_text(player, i - 1), edges[i] - edges[i - 1] - 1);
    pane.write({edges[i] - pane.width(score), row}, score, style);
  }
}

void Scoreboard::draw(const Pane& pane) const {
  // The right edges of the name and of each score that fits.
  std::vector<int> edges{rank_columns + min_name_columns};
  for (std::size_t i = 0; i < game_->scoreboard.size(); ++i) {
    const int edge = edges.back() + score_columns(pane, i);
    if (edge > pane.columns()) break;
    edges.push_back(edge);
  }
  const int spare = pane.columns() - edges.back();
  for (int& edge : edges) edge += spare;

  pane.write({rank_columns, 0}, "Player", {theme::faint});
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const std::string label = pane.fit(game_->scoreboard[i - 1].label, max_score_columns);
    pane.write({edges[i] - pane.width(label), 0}, label, {theme::faint});
  }
  const std::size_t count =
      std::min(ranked_.size(), static_cast<std::size_t>(std::max(pane.rows() - 1, 0)));
  for (std::size_t i = 0; i < count; ++i) {
    const bool own_is_below = i + 1 == count && own_ && *own_ >= count;
    draw_player(pane, static_cast<int>(i) + 1, own_is_below ? *own_ : i, edges);
  }
}

}  // namespace sametick::display
