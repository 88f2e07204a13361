#include "client_cli/launch/room_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/cli/table.hpp"

namespace sametick::cli {

client::Client& ask_for_rooms(client::Driver& driver, const Target& target,
                              std::function<void(client::Client&)> on_change) {
  client::Options options = target.client_options;
  options.list_rooms = true;
  options.password.clear();
  options.reconnect_timeout = {};
  return driver.connect(target.destination, options, std::move(on_change), target.known_servers);
}

std::vector<shown::Room> fetch_rooms(Target& target) {
  client::Driver driver;
  client::Client& client = ask_for_rooms(driver, target, [&](const client::Client& changed) {
    if (changed.status().over()) driver.stop();
  });
  driver.run();
  if (client.status().cause != client::Cause::done)
    throw std::runtime_error(explain(client.status()));
  target.client_options.server_key = client.server_key();
  std::vector<shown::Room> rooms = client.rooms();
  driver.leave_all();
  return rooms;
}

std::vector<std::string> room_table(const std::vector<shown::Room>& rooms) {
  std::vector<std::vector<std::string>> rows{
      {"ROOM", "GAME", "MAP", "PLAYERS", "BOTS", "WATCHING", ""}};
  for (const shown::Room& room : rooms) {
    std::vector<std::string_view> notes;
    if (room.needs_password) notes.emplace_back("password");
    if (room.halted) notes.emplace_back("halted");
    rows.push_back({room.name, room.game, room.map,
                    fmt::format("{}/{}", room.players, room.max_players), std::to_string(room.bots),
                    std::to_string(room.spectators), fmt::to_string(fmt::join(notes, ", "))});
  }
  return text_table(rows);
}

int run_rooms(const RoomsOptions& options) {
  Target target(options.target);
  const std::vector<shown::Room> rooms = fetch_rooms(target);
  if (!options.json) {
    for (const std::string& line : room_table(rooms)) fmt::print("{}\n", line);
    return 0;
  }
  nlohmann::json list = nlohmann::json::array();
  for (const shown::Room& room : rooms) {
    list.push_back({{"name", room.name},
                    {"game", room.game},
                    {"map", room.map},
                    {"players", room.players},
                    {"max_players", room.max_players},
                    {"bots", room.bots},
                    {"spectators", room.spectators},
                    {"needs_password", room.needs_password},
                    {"halted", room.halted}});
  }
  const nlohmann::json answer{{"rooms", list}, {"server_key", target.client_options.server_key}};
  fmt::print("{}\n", answer.dump());
  return 0;
}

}  // namespace sametick::cli
