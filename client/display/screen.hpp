#pragma once

#include <sametick/client/client.hpp>

#include "client/display/dialogs.hpp"
#include "client/display/feed.hpp"
#include "client/display/hud.hpp"
#include "client/display/world_picture.hpp"

namespace sametick::display {

/// What the player has opened, and what the client has to say about its keys.
struct Overlays {
  enum class Page : std::uint8_t { none, help, scores, menu, leave };

  Page page = Page::none;
  bool network = false;
  /// Whether the minimap is the other way from the default, which is on in a wide window.
  bool minimap_toggled = false;
  int help_scroll = 0;
  int inspector_scroll = 0;
  Name menu;
  std::size_t menu_entry = 0;
  /// The chat line being typed.
  std::optional<std::string> typing;
  bool to_team = false;
  /// Where the mouse aims.
  std::optional<Point> crosshair;
  std::optional<Cursor> cursor;

  /// The hints of the bottom row, and those of the help page.
  std::vector<Hint> brief_hints;
  std::vector<Hint> all_hints;
  std::string advice;
};

/// One frame of a match, or of the wait for one.
class Screen {
 public:
  static constexpr Size min_size{40, 12};

  /// `server` is what the player is told they are connecting to. With a layer, which must outlive
  /// the screen, the map is drawn there.
  explicit Screen(std::string server, MapLayer* layer = nullptr)
      : server_(std::move(server)), world_(layer) {}

  /// Takes the client's events and chat. Call it for each frame, drawn or not, before `draw`.
  void update(client::Client& client, const shown::View& view, client::Time now);
  /// Shows a line of the client's own, among the chat.
  void notify(std::string text, client::Time now);
  /// For a front end that shows the chat itself. The lines that it takes are not drawn.
  std::deque<Feed::Line> take_chat() { return chat_.take(); }
  /// Keeps the scrolling of `overlays` within what the pages hold.
  void draw(Canvas& canvas, const client::Client& client, const shown::View& view,
            Overlays& overlays, client::Time now);

  Vec place_under(Point point) const { return world_.place_under(point); }
  bool is_on_map(Point point) const { return world_.covers(point); }
  /// How far along a recording's timeline a point is, from 0 to 1, if it is on it.
  std::optional<double> timeline_share_under(Point point) const;

 private:
  void draw_match(const Pane& whole, const client::Client& client, const shown::View& view,
                  Overlays& overlays, client::Time now);
  void draw_sidebar(const Pane& pane, const client::Client& client, const shown::View& view,
                    bool minimap) const;

  std::string server_;
  WorldPicture world_;
  Hud hud_;
  Feed events_;
  Feed chat_;
  Point timeline_start_;
  int timeline_columns_ = 0;
  client::State state_ = client::State::connecting;
  std::optional<client::Time> state_since_;
  /// Shown again while the next map loads, which is often for less than a frame.
  std::optional<Canvas> last_match_;
};

}  // namespace sametick::display
