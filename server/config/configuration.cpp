#include "server/config/configuration.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "server/config/game_lookup.hpp"
#include "sim/content/map_file.hpp"

namespace sametick::config {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t megabyte = 1'000'000;
constexpr std::size_t least_token_bytes = 16;

/// Of a secret too, whichever way it was given.
std::string origin_of(const Layer& keys, std::string_view key) {
  const Given* given = keys.find(key);
  if (given == nullptr) given = keys.find(join_text(key, "_file"));
  return given != nullptr ? given->origin : std::string(key);
}

/// Puts the key's origin before any error.
template <typename Read>
auto read_key(const Layer& keys, std::string_view key, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    fail(origin_of(keys, key), ": ", error.what());
  }
}

std::size_t choice_of(const Layer& keys, std::string_view key,
                      const std::vector<std::string>& choices) {
  const std::string text = ascii_lower_case(keys.text(key));
  const auto found = std::find(choices.begin(), choices.end(), text == "warn" ? "warning" : text);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  fail(origin_of(keys, key), " must be ", find_key(key)->purpose, ", not ", quote(keys.text(key)),
       suggest(text, choices));
}

bool holds_game(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / entry_script, error);
}

void list_games(const fs::path& shelf, std::map<std::string, fs::path>& games) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(shelf, error)) {
    if (holds_game(entry.path())) games.emplace(entry.path().filename().string(), entry.path());
  }
}

Layer named(const char* name) {
  Layer own;
  own.put(*find_key("name"), {name});
  return own;
}

}  // namespace

std::size_t usable_cores() {
  constexpr std::size_t most_cores = 16;
  // A container may be given only some of the machine's cores.
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return std::clamp<std::size_t>(static_cast<std::size_t>(CPU_COUNT(&allowed)), 1, most_cores);
}

ConfigFile gather(const Flags& flags, const std::function<void(const std::string&)>& warn) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const char* variable = std::getenv("SAMETICK_CONFIG");
  const fs::path file = flags.file.empty() && variable != nullptr ? trimmed(variable) : flags.file;
  ConfigFile given = file.empty() ? ConfigFile{} : read_config_file(file);
  given.top = flags.layer.over(read_variables(environment, warn).over(std::move(given.top)));
  return given;
}

WebSettings::WebSettings(const Layer& keys, std::uint16_t game_port)
    : is_off(keys.text("web") == "off"),
      folder(keys.path("web_dir")),
      trusted_proxies(read_key(keys, "trusted_proxies",
                               [&] { return net::parse_subnets(keys.text("trusted_proxies")); })) {
  if (is_off || keys.text("web").empty()) return;
  address =
      read_key(keys, "web", [&] { return net::Endpoint::parse(keys.text("web"), game_port); });
}

Configuration::Configuration(const ConfigFile& given)
    : keys(given.top),
      listen(read_key(keys, "listen", [&] { return net::Endpoint::parse(keys.text("listen")); })),
      http(http_endpoint(keys)),
      web(keys, listen.port),
      data(keys.path("data")),
      cores(usable_cores()),
      threads(keys.number("threads") != 0 ? keys.number("threads") : cores + 1),
      max_rooms(keys.number("max_rooms")),
      on_demand(keys.truth("on_demand")),
      idle_limit(std::chrono::seconds(keys.number("idle_seconds"))),
      drain_limit(std::chrono::seconds(keys.number("drain_seconds"))),
      stall_limit(std::chrono::seconds(keys.number("stall_seconds"))),
      connections_per_address(keys.number("connections_per_address")),
      seats_per_key(keys.number("seats_per_key")),
      record(keys.truth("record")),
      fresh(keys.truth("fresh")),
      recording_bytes(keys.number("recording_mb") * megabyte),
      recordings_total_bytes(keys.number("recordings_total_mb") * megabyte),
      log_level(static_cast<LogLevel>(
          choice_of(keys, "log_level", {"debug", "info", "warning", "error"}))),
      json_logs(choice_of(keys, "log_format", {"text", "json"}) == 1),
      agones(keys.truth("agones")),
      admin_token(keys.secret("admin_token")) {
  if (!admin_token.empty() && admin_token.size() < least_token_bytes) {
    fail(origin_of(keys, "admin_token"), ": a token needs at least ", least_token_bytes,
         " characters");
  }
  const std::string address = keys.secret("store");
  store = read_key(keys, "store", [&] { return players::StoreAddress::parse(address, data); });
  if (const Given* named = keys.find("store");
      named != nullptr && store.is_shared && store.url.empty())
    store.file = named->folder / store.file;
  if (const std::string secret = keys.secret("key"); !secret.empty())
    key = read_key(keys, "key", [&] { return net::KeyPair::from_secret_text(secret); });
  if (std::error_code error;
      !keys.path("games").empty() && !is_directory(keys.path("games"), error))
    fail(origin_of(keys, "games"), ": there is no folder ", quote(keys.path("games").string()));

  usual_room = plan_room(named("main"));
  std::set<std::string> names;
  for (const Layer& own : given.rooms) {
    const std::string origin = origin_of(own, "name");
    if (!names.insert(own.text("name")).second)
      fail(origin, ": there is already a room ", quote(own.text("name")));
    if (names.size() > most_rooms) fail(origin, ": a server has at most ", most_rooms, " rooms");
    rooms.push_back(plan_room(own));
  }
  if (rooms.empty() && !on_demand) rooms.push_back(usual_room);
}

RoomPlan Configuration::plan_room(const Layer& own) const {
  const Layer all = own.over(keys);
  const fs::path shelved = keys.path("games") / all.text("game");
  if (!keys.path("games").empty() && holds_game(shelved)) return plan_with_game(own, shelved);
  if (holds_game(all.path("game"))) return plan_with_game(own, all.path("game"));
  return plan_with_game(own, read_key(all, "game", [&] { return find_game(all.text("game")); }));
}

RoomPlan Configuration::plan_requested_room(const Layer& own) const {
  if (const Given* file = own.find("password_file"))
    fail(file->origin, " can be given only in the server's configuration");
  if (const Given* map = own.find("map"); map != nullptr && has_map_extension(map->text))
    fail(map->origin, " must be the name of one of the game's maps, not a file");
  const Given* game = own.find("game");
  return plan_with_game(own, game != nullptr ? find_named_game(*game) : usual_room.game.folder);
}

fs::path Configuration::find_named_game(const Given& given) const {
  std::map<std::string, fs::path> games;
  const auto add_game_of = [&](const RoomPlan& plan) {
    games.emplace((plan.game.folder / "").parent_path().filename().string(), plan.game.folder);
  };
  std::for_each(rooms.begin(), rooms.end(), add_game_of);
  add_game_of(usual_room);
  for (const fs::path& shelf : {keys.path("games"), shipped_games(), shipped_games() / "examples"})
    list_games(shelf, games);
  if (const auto found = games.find(given.text); found != games.end()) return found->second;

  std::vector<std::string> names;
  names.reserve(games.size());
  for (const auto& [name, folder] : games) names.push_back(name);
  fail(given.origin, ": this server has no game named ", quote(given.text),
       suggest(given.text, names));
}

RoomPlan Configuration::plan_with_game(const Layer& own, fs::path folder) const {
  const Layer all = own.over(keys);
  RoomPlan plan{.settings = {.name = all.text("name"),
                             .password = all.secret("password"),
                             .bots = all.number("bots"),
                             .grace = std::chrono::seconds(all.number("grace_seconds")),
                             .rests_when_empty = !all.truth("run_empty")},
                .game = {.folder = std::move(folder),
                         .map = all.text("map"),
                         .walls = all.text("walls"),
                         .max_players = static_cast<std::uint32_t>(all.number("max_players")),
                         .memory_bytes = all.number("world_memory_mb") << 20},
                .seed_given = all.find("seed") != nullptr,
                .watch = all.truth("watch"),
                .temporary = all.truth("temporary"),
                .own = own,
                .keys = all};
  if (const auto problem = room_name_problem(plan.settings.name))
    fail(origin_of(all, "name"), ": ", *problem);
  if (plan.settings.password.size() > replication::max_password_bytes) {
    fail(origin_of(all, "password"), ": a password has at most ", replication::max_password_bytes,
         " bytes");
  }
  if (all.find("spectators") != nullptr) plan.settings.spectators = all.truth("spectators");
  if (has_map_extension(plan.game.map)) plan.game.map = all.path("map").string();
  if (plan.seed_given) plan.game.seed = all.number("seed");
  for (const auto& [name, given] : all.settings) plan.game.settings[name] = given.text;
  return plan;
}

std::optional<net::Endpoint> http_endpoint(const Layer& keys) {
  if (keys.text("http") == "off") return std::nullopt;
  return read_key(keys, "http",
                  [&] { return net::Endpoint::parse(keys.text("http"), default_http_port); });
}

std::optional<std::string> room_name_problem(std::string_view name) {
  if (name.empty() || name.size() > replication::max_room_name_bytes)
    return join_text("a room's name has 1 to ", replication::max_room_name_bytes, " bytes");
  if (printable(name) != name || name.find_first_of("/\\") != std::string_view::npos)
    return "a room's name cannot hold a slash or a control character";
  if (trimmed(name) != name || name.starts_with('.'))
    return "a room's name cannot start with a dot or a space, or end with a space";
  return std::nullopt;
}

std::string blame(const RoomPlan& plan, const std::string& error) {
  const auto mentions = [&](const std::string& text) {
    return !text.empty() && error.find(text) != std::string::npos;
  };
  const Given* cause = nullptr;
  for (const auto& [name, given] : plan.keys.settings) {
    if (mentions(quote(name)) || mentions(name + "=")) cause = &given;
  }
  for (const char* key : {"walls", "map"}) {
    if (cause == nullptr && mentions(plan.keys.text(key))) cause = plan.keys.find(key);
  }
  const std::string room = join_text("room ", plan.settings.name, ": ", error);
  return cause != nullptr ? join_text(cause->origin, ": ", room) : room;
}

}  // namespace sametick::config
