#pragma once

#include <set>

#include "client/controls/bindings.hpp"
#include "client/controls/held_keys.hpp"
#include "client/controls/input_event.hpp"
#include "client/controls/keyboard_advice.hpp"
#include "client/controls/pointer.hpp"
#include "client/controls/spectating.hpp"
#include "client/display/screen.hpp"

namespace sametick::controls {

/// Adds what a key types to a line, or takes something off it.
void edit_line(std::string& line, const InputEvent& key, std::size_t max_characters);

/// Moves a selection among so many entries, if the key is one that does. Returns whether it picks.
bool steer_selection(std::size_t& selected, std::size_t count, const InputEvent& key);

/// Turns keys and the mouse into the player's input, and into what is open on the screen.
class Controls {
 public:
  Controls(client::Client& client, display::Screen& screen, KeyChoices choices);

  void handle(const InputEvent& event, client::Time now);
  /// Call it for each frame, before the frame is taken from the client.
  void update(bool has_releases, client::Time now);
  /// What the frame turned out to show.
  void observe(const shown::View& view, client::Time now);

  /// Holds until the next call, or until the keys are all let go.
  void set_sticks(Vec move, Vec aim) { held_.set_sticks(move, aim); }

  const Bindings& bindings() const { return bindings_; }
  display::Overlays& overlays() { return overlays_; }
  bool wants_to_leave() const { return wants_to_leave_; }

 private:
  using Page = display::Overlays::Page;

  Role role() const;
  const shown::Menu* open_menu() const;
  void open_menu(const shown::Menu& menu);
  void close_page();
  void pick(const shown::Menu& menu, client::Time now);
  void follow_menus();
  void type(const InputEvent& key, client::Time now);
  void paste(const InputEvent& event, client::Time now);
  void press(const InputEvent& key, const std::optional<Action>& action, client::Time now);
  /// Returns whether the open page took the key.
  bool handle_page(const InputEvent& key, client::Time now);
  bool handle_inspector(const InputEvent& key);
  void handle_mouse(const InputEvent& event, client::Time now);
  void hold(const InputEvent& key, const Action& action, client::Time now);
  void perform(const Action& action, client::Time now);
  void send_input(client::Time now);

  client::Client& client_;
  display::Screen& screen_;
  KeyChoices choices_;
  Bindings bindings_;
  display::Overlays overlays_;
  Spectating spectating_;
  Pointer pointer_{client_, screen_, overlays_.cursor};
  bool has_releases_ = false;
  bool wants_to_leave_ = false;
  /// The menus that open by themselves, and have already done so.
  std::set<std::string> offered_menus_;

  KeyboardAdvice advice_;
  HeldKeys held_;
  Input sent_;
  std::uint16_t taps_ = 0;
  /// The aim lapses when neither it nor a button has been used for a while. The player then faces
  /// forward.
  Vec aim_;
  /// Where the last frame showed the player's entity.
  std::optional<Vec> hero_place_;
  client::Time aim_used_;
  Tick tick_;
  std::optional<client::Time> observed_;
};

}  // namespace sametick::controls
