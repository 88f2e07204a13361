#include "client_cli/play/lobby.hpp"

#include <fmt/format.h>

#include "base/text/utf8.hpp"
#include "client/controls/controls.hpp"
#include "client/display/status_page.hpp"
#include "client_cli/launch/room_list.hpp"
#include "protocol/messages/limits.hpp"

namespace sametick::cli {
namespace {

shown::Menu room_menu(const std::vector<shown::Room>& rooms) {
  const std::vector<std::string> table = room_table(rooms);
  shown::Menu menu{.title = "Pick a room"};
  for (std::size_t row = 1; row < table.size(); ++row) menu.entries.push_back({table[row]});
  return menu;
}

}  // namespace

std::optional<std::string> pick_room(client::Driver& driver, terminal::Terminal& terminal,
                                     Target& target) {
  client::Client& asking = ask_for_rooms(driver, target);
  const client::Time start = client::Driver::now();
  shown::Menu menu;
  std::size_t selected = 0;
  std::optional<std::string> picked;
  terminal.run(
      [&](const controls::InputEvent& key) {
        if (!key.is_down()) return;
        if (controls::steer_selection(selected, menu.entries.size(), key))
          picked = asking.rooms()[selected].name;
        if (picked || key.key == "esc" || key.key == "q") driver.stop();
      },
      [&](display::Canvas* canvas) {
        if (!asking.status().over()) {
          if (canvas == nullptr) return;
          return draw_status(display::Pane(*canvas), {}, target.destination.server,
                             client::Driver::now() - start);
        }
        if (asking.status().cause != client::Cause::done)
          throw std::runtime_error(explain(asking.status()));
        target.client_options.server_key = asking.server_key();
        if (asking.rooms().size() < 2) {
          picked = "";
          return driver.stop();
        }
        if (menu.entries.empty()) menu = room_menu(asking.rooms());
        if (canvas != nullptr)
          draw_menu(display::Pane(*canvas), menu, selected, room_table(asking.rooms()).front());
      });
  return picked;
}

std::optional<std::string> ask_password(client::Driver& driver, terminal::Terminal& terminal,
                                        std::string_view complaint) {
  std::string password;
  bool entered = false;
  terminal.set_playing(false);
  terminal.run(
      [&](const controls::InputEvent& key) {
        if (entered || (!key.is_down() && key.type != controls::InputEvent::Type::paste)) return;
        entered = key.key == "enter";
        if (entered || key.key == "esc") driver.stop();
        controls::edit_line(password, key, replication::max_password_bytes);
      },
      [&](display::Canvas* canvas) {
        if (canvas == nullptr) return;
        draw_message(display::Pane(*canvas), "Password",
                     fmt::format("{}\n\n> {:*<{}}_", complaint, "", character_count(password)),
                     "enter joins, esc quits");
      });
  return entered ? std::optional(password) : std::nullopt;
}

}  // namespace sametick::cli
