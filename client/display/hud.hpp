#pragma once

#include <sametick/client/client.hpp>

#include "client/display/canvas.hpp"

namespace sametick::display {

/// A state of the match, as a player reads it. Empty if it is not set.
std::string match_word(const client::Client& client, const Name& state);

/// The game's bars, texts, lists and countdowns, flowed into lines. If there are too many, the last
/// row takes turns among the rest, and says so.
class Hud {
 public:
  static constexpr int max_rows = 4;

  /// Lays the items out for a pane this wide.
  void update(const Pane& pane, const std::vector<shown::HudItem>& items, Tick now, int tick_rate);
  /// It never shrinks within a game, or the map would jump whenever an item came and went.
  int rows() const { return rows_; }
  void draw(const Pane& pane) const;

 private:
  struct Piece {
    std::string text;
    Style style;
  };
  struct Placed {
    Point point;
    std::vector<Piece> pieces;
  };
  /// A bar flashes when it falls.
  struct Trend {
    std::string label;
    double value = 0;
    Tick fell;
  };

  std::vector<Piece> bar(const Pane& pane, const shown::HudItem& item, Tick now, int tick_rate);

  std::vector<Placed> placed_;
  std::vector<Trend> trends_;
  int rows_ = 1;
  int columns_ = 0;
  int lines_ = 1;
  /// The line that the last row shows.
  int last_line_ = 0;
};

/// The game's banners, from a row down. Returns the first row that they leave free.
int draw_banners(const Pane& pane, const std::vector<shown::HudItem>& items, int row);

}  // namespace sametick::display
