#include "client/controls/bindings.hpp"

#include <algorithm>

namespace sametick::controls {
namespace {

/// A game spells a shifted letter as a capital.
std::string from_game(const std::string& key) {
  if (key.size() != 1 || key[0] < 'A' || key[0] > 'Z') return key;
  return std::string("shift+") + static_cast<char>(key[0] - 'A' + 'a');
}

/// The letter of `w` or `shift+w`, and otherwise nothing.
std::string_view letter_of(std::string_view key) {
  if (constexpr std::string_view shift = "shift+"; key.starts_with(shift))
    key.remove_prefix(shift.size());
  return key.size() == 1 && key >= "a" && key <= "z" ? key : "";
}

}  // namespace

Bindings::Bindings(const KeyChoices& choices, const shown::Game& game,
                   const std::vector<shown::Menu>& menus, Role role) {
  std::vector<StockAction> defaults;
  for (const StockAction& stock : stock_actions()) {
    if (role < stock.from || role > stock.to) continue;
    if (const auto chosen = choices.keys.find(stock.name); chosen != choices.keys.end()) {
      for (const std::string& key : chosen->second) bind(chosen_.emplace_back(key), stock.action);
    } else {
      defaults.push_back(stock);
    }
  }

  for (const bool players_turn : {true, false}) {
    for (std::size_t bit = 0; role == Role::player && bit < game.buttons.size(); ++bit) {
      const auto chosen = choices.buttons.find(game.buttons[bit].name.str());
      if ((chosen != choices.buttons.end()) != players_turn) continue;
      for (const std::string& key : players_turn ? chosen->second : game.buttons[bit].keys) {
        bind(from_game(key), {Action::Type::button, {}, static_cast<int>(bit)});
        if (players_turn) chosen_.push_back(from_game(key));
      }
    }
  }
  for (std::size_t i = 0; role == Role::player && i < menus.size(); ++i)
    bind(from_game(menus[i].key), {Action::Type::menu, {}, static_cast<int>(i)});

  for (std::size_t i = 0; role == Role::player && i < game.pointings.size(); ++i) {
    for (const std::string& key : game.pointings[i].keys)
      bind(from_game(key), {Action::Type::point, {}, static_cast<int>(i)});
  }

  for (const StockAction& stock : defaults) {
    for (std::string_view rest = stock.keys; !rest.empty();) {
      const std::string_view key = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(rest.size(), key.size() + 1));
      bind(std::string(key), stock.action);
    }
  }
  for (int tenths = 0; role == Role::replay_viewer && tenths < 10; ++tenths)
    bind(std::to_string(tenths), {Action::Type::seek_to, {}, tenths});
}

void Bindings::bind(std::string key, const Action& action) {
  if (!key.empty() && !find(key)) bound_.emplace_back(std::move(key), action);
}

std::optional<Action> Bindings::find(std::string_view key) const {
  for (const auto& [bound, action] : bound_)
    if (bound == key) return action;
  return std::nullopt;
}

bool Bindings::is_chosen(std::string_view key) const {
  return std::find(chosen_.begin(), chosen_.end(), key) != chosen_.end();
}

bool Bindings::goes_by_place(std::string_view key) const {
  const std::optional<Action> action = find(key);
  return letter_of(key).find_first_of("wasd") == 0 && !is_chosen(key) && action &&
         action->type <= Action::Type::aim;
}

std::optional<Action> Bindings::find_for(const InputEvent& event) const {
  const std::string& place = event.physical_key;
  const bool has_place = !place.empty() && !is_chosen(event.key);
  if (has_place && goes_by_place(place)) return find(place);
  if (const auto action = find(event.key); action && !(has_place && goes_by_place(event.key)))
    return action;
  if (has_place) return is_chosen(place) ? std::nullopt : find(place);
  // A terminal that reports only characters makes Caps Lock look like shift.
  return find(letter_of(event.key));
}

std::vector<std::string> Bindings::keys_of(const Action& action) const {
  std::vector<std::string> keys;
  for (const auto& [key, bound] : bound_)
    if (bound == action) keys.push_back(key);
  return keys;
}

std::vector<std::string> Bindings::keys_of(std::string_view name) const {
  for (const StockAction& stock : stock_actions())
    if (stock.name == name) return keys_of(stock.action);
  return {};
}

}  // namespace sametick::controls
