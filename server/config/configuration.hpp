#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "protocol/transport/keys.hpp"
#include "protocol/udp/endpoint.hpp"
#include "protocol/udp/subnet.hpp"
#include "server/config/config_file.hpp"
#include "server/players/store_address.hpp"
#include "server/room/room.hpp"
#include "sim/script/match/open_game.hpp"

namespace sametick::config {

inline constexpr std::uint16_t default_http_port = 4748;

/// What was on the command line.
struct Flags {
  Layer layer;
  std::filesystem::path file;
};

/// The flags over this process's variables over the file. Throws Error.
ConfigFile gather(const Flags& flags, const std::function<void(const std::string&)>& warn);

/// All that it takes to open a room.
struct RoomPlan {
  server::RoomSettings settings;
  GameChoice game;
  /// If not, each new match draws its own.
  bool seed_given = false;
  bool watch = false;
  /// Whether it closes once it has been empty for a while.
  bool temporary = false;
  /// The keys that are its own.
  Layer own;
  /// The room's own keys, over those that it inherits.
  Layer keys;
};

/// The keys that say how browsers are served.
struct WebSettings {
  /// `game_port` completes an address that has no port. Throws Error.
  WebSettings(const Layer& keys, std::uint16_t game_port);

  bool is_off = false;
  /// Without one, the page is at the game's address and port, provided that it is installed.
  std::optional<net::Endpoint> address;
  /// It is empty for the shipped page.
  std::filesystem::path folder;
  std::vector<net::Subnet> trusted_proxies;
};

/// The keys, checked and given their types. docs/configuration.md says what each means.
struct Configuration {
  /// Throws an Error that says where the value came from.
  explicit Configuration(const ConfigFile& given);

  /// Plans a room of the configuration file. Throws Error.
  RoomPlan plan_room(const Layer& own) const;
  /// Plans a room that someone asks for while the server runs. Its game and map must be names, so
  /// that nobody but the host has a file read. Throws Error.
  RoomPlan plan_requested_room(const Layer& own) const;

  Layer keys;
  net::Endpoint listen;
  std::optional<net::Endpoint> http;
  WebSettings web;
  std::filesystem::path data;
  std::size_t cores = 0;
  std::size_t threads = 0;
  std::size_t max_rooms = 0;
  bool on_demand = false;
  net::Duration idle_limit{};
  net::Duration drain_limit{};
  net::Duration stall_limit{};
  std::size_t connections_per_address = 0;
  std::size_t seats_per_key = 0;
  bool record = true;
  bool fresh = false;
  std::uint64_t recording_bytes = 0;
  std::uint64_t recordings_total_bytes = 0;
  players::StoreAddress store;
  LogLevel log_level{};
  bool json_logs = false;
  bool agones = true;
  /// These two are kept in the data folder unless they are given.
  std::string admin_token;
  std::optional<net::KeyPair> key;

  /// The program's own C++ behaviour.
  Functions functions;

  std::vector<RoomPlan> rooms;
  /// What a room gets that gives nothing but a name.
  RoomPlan usual_room;

 private:
  std::filesystem::path find_named_game(const Given& given) const;
  RoomPlan plan_with_game(const Layer& own, std::filesystem::path folder) const;
};

/// Nothing for `off`. Throws Error.
std::optional<net::Endpoint> http_endpoint(const Layer& keys);

/// What is wrong with a room's name, if anything.
std::optional<std::string> room_name_problem(std::string_view name);

/// The error of a room that does not load, behind the place where its likely cause was given.
std::string blame(const RoomPlan& plan, const std::string& error);

/// How many cores this process may use, and at most 16.
std::size_t usable_cores();

}  // namespace sametick::config
