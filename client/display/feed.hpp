#pragma once

#include <deque>
#include <utility>

#include <sametick/client/client.hpp>

#include "client/display/canvas.hpp"

namespace sametick::display {

/// The latest lines of events or of chat.
class Feed {
 public:
  static constexpr std::size_t max_lines = 64;

  struct Line {
    std::string text;
    Style style;
    client::Time expires;
  };
  enum class Corner : std::uint8_t { top_right, bottom_left };

  void add(Line line);
  std::deque<Line> take() { return std::exchange(lines_, {}); }
  /// Draws as many of the newest lines as fit, oldest on top. Without `now`, it draws expired ones
  /// too.
  void draw(const Pane& pane, Corner corner, std::optional<client::Time> now) const;

 private:
  std::deque<Line> lines_;
};

}  // namespace sametick::display
