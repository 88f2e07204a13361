#pragma once

#include <nlohmann/json.hpp>

#include "client_web/glue/page_state.hpp"
#include "client_web/glue/picture.hpp"

namespace sametick::web {

/// One connection of a page, with its screen and its controls.
class PageSession {
 public:
  /// Throws Error for a bad option.
  PageSession(client::Time now, const client::Options& options);
  PageSession(const PageSession&) = delete;
  PageSession& operator=(const PageSession&) = delete;

  client::Client& client() { return client_; }
  const Picture& picture() const { return picture_; }

  /// Does one of the commands of page/state.ts. Throws Error for one that cannot be done.
  void perform(const Json& command, client::Time now);
  /// Moves on to this moment. Returns the frame's words, or null if there is no play to draw or the
  /// size is empty. `cell` is the width of a cell in pixels.
  const std::int32_t* frame(display::Size size, int cell, client::Time now);
  /// The parts of the state that have changed since the last call.
  Json take_changes();
  /// All that the last frame showed around the map.
  std::string screen_text() const { return canvas_.text(); }

 private:
  void handle_input(const Json& command, client::Time now);
  void press(const char* key, client::Time now);
  void draw(const shown::View& view, display::Size size, client::Time now);
  /// Keeps a part of the state for the page, unless the page already has it.
  void publish(const char* part, Json value);
  void publish_menu();

  client::Client client_;
  display::MapLayer layer_;
  display::Screen screen_{"", &layer_};
  controls::Controls controls_{client_, screen_, {}};
  display::Canvas canvas_{{}, false};
  Picture picture_;
  Json published_ = Json::object();
  Json changes_ = Json::object();
  /// A menu may have thousands of entries, so it is compared before it is made into JSON.
  shown::Menu published_menu_;
};

}  // namespace sametick::web
