#include "client/controls/controls.hpp"

#include <algorithm>
#include <utility>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "client/controls/hints.hpp"
#include "sim/core/values/button_edges.hpp"

namespace sametick::controls {
namespace {

constexpr client::Duration aim_life = std::chrono::seconds(3);

int vertical_way(const InputEvent& key) {
  const bool by_place = key.physical_key == "w" || key.physical_key == "s";
  const std::string& name = by_place ? key.physical_key : key.bare_key;
  if (name == "up" || name == "k" || name == "w") return -1;
  return name == "down" || name == "j" || name == "s" ? 1 : 0;
}

}  // namespace

void edit_line(std::string& line, const InputEvent& key, std::size_t max_characters) {
  const std::size_t count = character_count(line);
  if (key.key == "ctrl+u") {
    line.clear();
  } else if (key.key == "ctrl+w") {
    line.erase(line.find_last_of(' ', line.find_last_not_of(' ')) + 1);
  } else if (key.key == "backspace") {
    if (count > 0) line.resize(first_characters(line, count - 1).size());
  } else if (count < max_characters) {
    line += first_characters(key.text, max_characters - count);
  }
}

bool steer_selection(std::size_t& selected, std::size_t count, const InputEvent& key) {
  if (count == 0) return false;
  if (key.key.size() == 1 && key.key >= "1" && key.key <= "9") {
    const auto numbered = static_cast<std::size_t>(key.key[0] - '1');
    if (numbered < count) selected = numbered;
    return numbered < count;
  }
  constexpr std::size_t page = 10;
  if (key.key == "home" || key.key == "page_up")
    selected -= key.key == "home" ? selected : std::min(selected, page);
  if (key.key == "end" || key.key == "page_down") selected += key.key == "end" ? count : page;
  const int way = vertical_way(key);
  selected = (std::min(selected, count - 1) + (way < 0 ? count - 1 : way > 0 ? 1 : 0)) % count;
  return key.key == "enter";
}

Controls::Controls(client::Client& client, display::Screen& screen, KeyChoices choices)
    : client_(client),
      screen_(screen),
      choices_(std::move(choices)),
      spectating_(client),
      held_(choices_.repeat_delay) {}

Role Controls::role() const {
  if (client_.timeline().recording) return Role::replay_viewer;
  return client_.player_number() ? Role::player : Role::spectator;
}

void Controls::handle(const InputEvent& event, client::Time now) {
  if (event.type == InputEvent::Type::paste) return paste(event, now);
  const std::optional<Action> action = bindings_.find_for(event);
  // A button that was down when the cursor appeared must still come up.
  if (event.type == InputEvent::Type::release) held_.release(event.bare_key);
  if (pointer_.handle(event, action, now)) return send_input(now);
  if (event.point) handle_mouse(event, now);
  if (event.type == InputEvent::Type::focus_lost) held_.release_all();
  if (event.is_down()) {
    const client::State state = client_.status().state;
    if (state != client::State::playing && event.key == "esc") {
      wants_to_leave_ = true;
    } else if (overlays_.typing) {
      type(event, now);
    } else if (!handle_page(event, now)) {
      press(event, action, now);
    }
  }
  send_input(now);
}

void Controls::press(const InputEvent& key, const std::optional<Action>& action, client::Time now) {
  if (!has_releases_ && role() == Role::player) {
    if (std::string advice = advice_.after(key, action, now); !advice.empty())
      screen_.notify(std::move(advice), now);
  }
  if (!action) return;
  if (action->type <= Action::Type::aim || action->type == Action::Type::button) {
    hold(key, *action, now);
  } else if (key.type == InputEvent::Type::press || action->type >= Action::Type::step) {
    perform(*action, now);
    if (key.point) pointer_.handle(key, action, now);
  }
}

void Controls::paste(const InputEvent& event, client::Time now) {
  constexpr std::size_t limit = shown::ChatLine::max_characters;
  if (!overlays_.typing) return screen_.notify("Pasted text is taken only while you chat.", now);
  if (character_count(*overlays_.typing) + character_count(event.text) > limit)
    screen_.notify(join_text("The text was cut at ", limit, " characters."), now);
  edit_line(*overlays_.typing, event, limit);
}

void Controls::handle_mouse(const InputEvent& event, client::Time now) {
  if (role() == Role::player && !client_.game().buttons.empty()) {
    overlays_.crosshair = event.point;
    if (hero_place_) aim_ = screen_.place_under(*event.point) - *hero_place_;
    aim_used_ = now;
  } else if (const std::optional<double> share = screen_.timeline_share_under(*event.point);
             share && event.is_down()) {
    spectating_.seek_share(*share, now);
  } else if (role() == Role::replay_viewer && event.type == InputEvent::Type::press) {
    client_.inspect({.action = shown::InspectRequest::Action::place,
                     .place = screen_.place_under(*event.point)});
  }
}

void Controls::hold(const InputEvent& key, const Action& action, client::Time now) {
  if (action.type == Action::Type::aim) overlays_.crosshair.reset();
  if (key.type != InputEvent::Type::press) return;
  if (action.type == Action::Type::button) {
    const auto bit = static_cast<std::uint16_t>(1U << action.number);
    taps_ |= presses(sent_.buttons, {.buttons = bit});
  }
  if (has_releases_ || key.point) {
    held_.hold(key.bare_key, action);
  } else {
    held_.press(key.key, action, now);
  }
}

void Controls::perform(const Action& action, client::Time now) {
  const auto toggle = [&](Page page) {
    const bool is_open = overlays_.page == page;
    close_page();
    if (!is_open) overlays_.page = page;
  };
  switch (action.type) {
    case Action::Type::stop: held_.release_all(); break;
    case Action::Type::menu:
      if (action.number < std::ssize(client_.menus()))
        open_menu(client_.menus()[static_cast<std::size_t>(action.number)]);
      break;
    case Action::Type::point:
      held_.release_all();
      if (action.number < std::ssize(client_.game().pointings))
        pointer_.start(client_.game().pointings[static_cast<std::size_t>(action.number)].choice,
                       {});
      break;
    case Action::Type::chat:
    case Action::Type::team_chat:
      held_.release_all();
      overlays_.typing.emplace();
      overlays_.to_team = action.type == Action::Type::team_chat;
      break;
    case Action::Type::scores: toggle(Page::scores); break;
    case Action::Type::help: toggle(Page::help); break;
    case Action::Type::minimap: overlays_.minimap_toggled = !overlays_.minimap_toggled; break;
    case Action::Type::network: overlays_.network = !overlays_.network; break;
    case Action::Type::leave:
      // Only a seat is worth a question.
      wants_to_leave_ = role() != Role::player;
      overlays_.page = Page::leave;
      break;
    default: spectating_.perform(action, tick_, now);
  }
}

void Controls::type(const InputEvent& key, client::Time now) {
  if (key.key == "enter") {
    const std::string_view line = trimmed(*overlays_.typing);
    // The line stays, to be sent when the connection is back.
    if (!line.empty() && !client_.chat(line, overlays_.to_team))
      return screen_.notify("Not sent: there is no connection.", now);
  }
  if (key.key == "enter" || key.key == "esc") {
    overlays_.typing.reset();
  } else {
    edit_line(*overlays_.typing, key, shown::ChatLine::max_characters);
  }
}

bool Controls::handle_inspector(const InputEvent& key) {
  if (!client_.inspection().entity) return false;
  if (key.key == "esc") return client_.inspect({shown::InspectRequest::Action::close});
  if (key.key != "up" && key.key != "down") return false;
  overlays_.inspector_scroll = std::max(overlays_.inspector_scroll + vertical_way(key), 0);
  return true;
}

bool Controls::handle_page(const InputEvent& key, client::Time now) {
  const Page page = overlays_.page;
  if (key.point) return false;
  if (page == Page::none) return handle_inspector(key);
  if (page == Page::leave) {
    if (key.type != InputEvent::Type::press) return true;
    wants_to_leave_ = key.bare_key == "y" || key.key == "enter";
  }
  if (page == Page::leave || key.key == "esc") {
    close_page();
    return true;
  }
  if (page == Page::help && (key.key == "up" || key.key == "down")) {
    overlays_.help_scroll = std::max(overlays_.help_scroll + vertical_way(key), 0);
    return true;
  }
  const shown::Menu* menu = open_menu();
  if (menu == nullptr) return false;
  if (!steer_selection(overlays_.menu_entry, menu->entries.size(), key))
    return vertical_way(key) != 0 || key.key == "home" || key.key == "end" ||
           key.key.starts_with("page_");
  pick(shown::Menu(*menu), now);
  return true;
}

void Controls::pick(const shown::Menu& menu, client::Time now) try {
  const shown::MenuEntry& entry = menu.entries[overlays_.menu_entry];
  if (entry.disabled) return;
  const bool sent = pointer_.start(entry.choice, entry.arguments) ||
                    client_.choose(entry.choice, entry.arguments);
  if (sent && !menu.stays_open) overlays_.page = Page::none;
} catch (const Error& error) {
  screen_.notify(error.what(), now);
}

void Controls::close_page() {
  const shown::Menu* menu = open_menu();
  if (menu != nullptr && !menu->on_close.empty()) client_.choose(menu->on_close);
  overlays_.page = Page::none;
}

const shown::Menu* Controls::open_menu() const {
  for (const shown::Menu& menu : client_.menus())
    if (overlays_.page == Page::menu && menu.name == overlays_.menu) return &menu;
  return nullptr;
}

void Controls::open_menu(const shown::Menu& menu) {
  const bool is_open = open_menu() == &menu;
  held_.release_all();
  close_page();
  if (is_open) return;
  overlays_.page = Page::menu;
  overlays_.menu = menu.name;
  overlays_.menu_entry = 0;
}

void Controls::follow_menus() {
  if (overlays_.page == Page::menu && open_menu() == nullptr) overlays_.page = Page::none;
  std::set<std::string> listed;
  for (const shown::Menu& menu : client_.menus()) {
    if (!menu.key.empty()) continue;
    listed.emplace(menu.name.str());
    if (!offered_menus_.contains(menu.name.str())) open_menu(menu);
  }
  offered_menus_ = std::move(listed);
}

void Controls::update(bool has_releases, client::Time now) {
  if (std::exchange(has_releases_, has_releases) != has_releases) held_.release_all();
  if (client_.status().state == client::State::playing) {
    if (role() == Role::player) follow_menus();
    bindings_ = Bindings(choices_, client_.game(), client_.menus(), role());
    describe_keys(overlays_, bindings_, client_, role(), has_releases);
  }
  send_input(now);
}

void Controls::observe(const shown::View& view, client::Time now) {
  tick_ = view.tick;
  const client::Duration elapsed = now - std::exchange(observed_, now).value_or(now);
  if (role() != Role::player) return spectating_.roam(held_.pushed(now).move, view, elapsed);
  pointer_.observe(view);
  const shown::Entity* hero = view.find(view.you);
  hero_place_ = hero != nullptr ? std::optional(hero->position) : std::nullopt;
  if (hero != nullptr && overlays_.crosshair)
    aim_ = screen_.place_under(*overlays_.crosshair) - hero->position;
}

void Controls::send_input(client::Time now) {
  const HeldKeys::Pushed pushed = held_.pushed(now);
  if (pushed.aim != Vec{}) aim_ = pushed.aim;
  if (pushed.aim != Vec{} || pushed.buttons != 0 || taps_ != 0) aim_used_ = now;
  if (now - aim_used_ > aim_life) {
    aim_ = {};
    overlays_.crosshair.reset();
  }
  Input input{.buttons = pushed.buttons, .taps = std::exchange(taps_, {})};
  input.set_move(pushed.move);
  input.set_aim(aim_);
  if (role() != Role::player || input == sent_) return;
  client_.set_input(input);
  sent_ = held_part(input);
}

}  // namespace sametick::controls
