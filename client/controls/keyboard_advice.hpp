#pragma once

#include <sametick/client/client.hpp>

#include "client/controls/actions.hpp"
#include "client/controls/input_event.hpp"

namespace sametick::controls {

/// Tells a player why the moving keys do not move. A terminal that reports only characters says
/// nothing of Caps Lock or the layout, so this goes by what is typed.
class KeyboardAdvice {
 public:
  /// Takes a key that has gone down outside chat and menus, and what it does. Returns what to show,
  /// which is mostly nothing.
  std::string after(const InputEvent& key, const std::optional<Action>& action, client::Time now);

 private:
  int capitals_in_a_row_ = 0;
  int idle_keys_in_a_row_ = 0;
  std::string_view last_advice_;
  client::Time quiet_until_;
};

}  // namespace sametick::controls
