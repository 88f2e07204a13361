#pragma once

#include <set>

#include "client_cli/display/screen.hpp"
#include "client_cli/play/bindings.hpp"
#include "client_cli/play/held_keys.hpp"
#include "client_cli/play/spectating.hpp"
#include "client_cli/terminal/key_decoder.hpp"

namespace sametick::cli {

/// Adds what a key types to a line, or takes something off it.
void edit_line(std::string& line, const terminal::Report& key, std::size_t max_characters);

/// Moves a selection among so many entries, if the key is one that does. Returns whether it picks.
bool steer_selection(std::size_t& selected, std::size_t count, const terminal::Report& key);

/// Turns keys and the mouse into the player's input, and into what is open on the screen.
class Controls {
 public:
  Controls(client::Client& client, display::Screen& screen, KeyChoices choices);

  void handle(const terminal::Report& report, client::Time now);
  /// Call it for each frame, before the frame is taken from the client.
  void update(bool has_releases, client::Time now);
  /// What the frame turned out to show.
  void observe(const shown::View& view, client::Time now);

  display::Overlays& overlays() { return overlays_; }
  bool wants_to_leave() const { return wants_to_leave_; }

 private:
  using Page = display::Overlays::Page;

  Role role() const;
  const shown::Menu* open_menu() const;
  void open_menu(const shown::Menu& menu);
  void follow_menus();
  void type(const terminal::Report& key, client::Time now);
  /// Returns whether the open page took the key.
  bool handle_page(const terminal::Report& key);
  void handle_mouse(const terminal::Report& report, client::Time now);
  void hold(const terminal::Report& key, const Action& action, client::Time now);
  void perform(const Action& action, client::Time now);
  void send_input(client::Time now);

  client::Client& client_;
  display::Screen& screen_;
  KeyChoices choices_;
  Bindings bindings_;
  display::Overlays overlays_;
  Spectating spectating_;
  bool has_releases_ = false;
  bool wants_to_leave_ = false;
  /// Those that open by themselves, and have.
  std::set<std::string> offered_menus_;

  HeldKeys held_;
  Input sent_;
  std::uint16_t taps_ = 0;
  /// It lapses when neither it nor a button has been used for a while. Then one faces forward.
  Vec aim_;
  client::Time aim_used_;
  Tick tick_;
  std::optional<client::Time> observed_;
};

}  // namespace sametick::cli
