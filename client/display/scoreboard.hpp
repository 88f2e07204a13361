#pragma once

#include <sametick/client/client.hpp>

#include "client/display/canvas.hpp"

namespace sametick::display {

/// The players in the order of the game's first score, highest first. It refers to the client's
/// data, so it lasts for one frame.
class Scoreboard {
 public:
  explicit Scoreboard(const client::Client& client);

  /// What shows every player and column, with a row of headings.
  Size size(const Pane& pane) const;
  /// Leaves out the columns and rows that do not fit, but never the viewer's own row.
  void draw(const Pane& pane) const;
  /// The viewer's place, such as `2nd of 8`. Empty if the game ranks nobody.
  std::string standing() const;

 private:
  /// From 1. Players with equal points share a place.
  std::size_t place_of(std::size_t rank) const;
  int name_columns(const Pane& pane) const;
  int score_columns(const Pane& pane, std::size_t column) const;
  void draw_player(const Pane& pane, int row, std::size_t rank,
                   const std::vector<int>& edges) const;

  const shown::Game* game_;
  std::vector<const shown::Player*> ranked_;
  /// An index into `ranked_`.
  std::optional<std::size_t> own_;
};

}  // namespace sametick::display
