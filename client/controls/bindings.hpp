#pragma once

#include <sametick/protocol/view.hpp>

#include "client/controls/actions.hpp"
#include "client/controls/bindings_file.hpp"
#include "client/controls/input_event.hpp"

namespace sametick::controls {

/// Which key does what, at one moment. The player's choices come first, then the game's keys, then
/// the client's.
class Bindings {
 public:
  Bindings() = default;
  Bindings(const KeyChoices& choices, const shown::Game& game,
           const std::vector<shown::Menu>& menus, Role role);

  std::optional<Action> find(std::string_view key) const;
  /// The usual w, a, s and d go by their places on the keyboard. Any other key goes by its
  /// character and, if that does nothing, by its place, and then without shift.
  std::optional<Action> find_for(const InputEvent& event) const;
  /// The usual one first.
  std::vector<std::string> keys_of(const Action& action) const;
  /// The keys of a stock action.
  std::vector<std::string> keys_of(std::string_view name) const;

 private:
  void bind(std::string key, const Action& action);
  bool is_chosen(std::string_view key) const;
  bool goes_by_place(std::string_view key) const;

  std::vector<std::pair<std::string, Action>> bound_;
  /// The keys that the player has named, who meant their characters.
  std::vector<std::string> chosen_;
};

}  // namespace sametick::controls
