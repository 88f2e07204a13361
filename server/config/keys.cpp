#include "server/config/keys.hpp"

#include <algorithm>
#include <limits>

#include <sametick/sim/rules.hpp>

namespace sametick::config {
namespace {

using enum Key::Type;
constexpr Key::Scope whole = Key::Scope::server;
constexpr Key::Scope each = Key::Scope::rooms;
constexpr Key::Scope one = Key::Scope::one_room;
constexpr std::uint64_t day_s = 86400;

constexpr Key key_table[] = {
    {"listen", whole, text, ":4747", "HOST:PORT", "The game's UDP port; no host means all"},
    {"http", whole, text, "127.0.0.1:4748", "HOST:PORT|off", "Health, metrics and the admin API"},
    {"web", whole, text, "", "HOST:PORT|off",
     "The page for browsers; if it is installed, the game's address and port on TCP"},
    {"web_dir", whole, path, "", "DIR", "The page's files, in place of the shipped ones"},
    {"trusted_proxies", whole, Key::Type::list, "", "ADDRESS[/BITS],...",
     "The proxies whose X-Forwarded-For is believed"},
    {"data", whole, path, "sametick-data", "DIR", "Where the server keeps its files"},
    {"games", whole, path, "", "DIR", "A folder of games, searched before the shipped ones"},
    {"threads", whole, number, "0", "N", "Threads for rooms; 0 is one more than the cores", 0, 256},
    {"max_rooms", whole, number, "256", "N", "Past this, no room is made while running", 1,
     most_rooms},
    {"on_demand", whole, truth, "false", "", "Make a room for a player who finds none"},
    {"idle_seconds", whole, number, "60", "N",
     "How long a room made on demand, or an allocated server, stays when empty", 1, day_s},
    {"drain_seconds", whole, number, "0", "N", "How long SIGTERM lets rounds finish", 0, day_s},
    {"stall_seconds", whole, number, "5", "N", "How long ticks may stop before health fails", 1,
     3600},
    {"connections_per_address", whole, number, "32", "N",
     "The most from one address; 0 lifts the limits by address", 0, 65536},
    {"seats_per_key", whole, number, "4", "N",
     "The most that one player's key holds; 0 is no limit", 0, 65536},
    {"record", whole, truth, "true", "", "Record and resume matches"},
    {"fresh", whole, truth, "false", "", "Start new matches, and do not resume the last"},
    {"recording_mb", whole, number, "32", "N", "The size at which a room goes on in a new file", 1,
     1'000'000},
    {"recordings_total_mb", whole, number, "1024", "N",
     "The size past which the oldest recordings are removed", 1, 1'000'000'000},
    {"store", whole, secret, "sqlite", "sqlite|sqlite:FILE|postgresql://...",
     "Where players are saved"},
    {"store_file", whole, path, "", "FILE", "Read that from a file, since it may hold a password"},
    {"log_level", whole, text, "info", "LEVEL", "debug, info, warning or error"},
    {"log_format", whole, text, "text", "FORMAT", "text or json"},
    {"admin_token", whole, secret, "", "TOKEN", "In place of the generated DATA/admin.token"},
    {"admin_token_file", whole, path, "", "FILE", "Read the admin token from a file"},
    {"key", whole, secret, "", "HEX", "The secret key, in place of the generated DATA/server.key"},
    {"key_file", whole, path, "", "FILE", "Read the secret key from a file"},
    {"agones", whole, truth, "true", "", "Report to an Agones sidecar, if there is one"},

    {"name", one, text, "", "", "The room's name"},
    {"game", each, text, "arena", "NAME|DIR", "The game"},
    {"map", each, text, "", "NAME|FILE", "Play only this map: the game's, or a text or Tiled file"},
    {"walls", each, Key::Type::list, "", "LAYER,...",
     "The layers of that Tiled map that hold its walls"},
    {"set", each, table, "", "NAME=VALUE", "Override one of the game's settings"},
    {"seed", each, number, "", "N", "What all chance in a match follows from; else a random one", 0,
     std::numeric_limits<std::uint64_t>::max()},
    {"max_players", each, number, "64", "N", "Seats in a room", 1, Limits::most_players},
    {"world_memory_mb", each, number, "512", "N",
     "The most that a room's entities may hold, in MiB", 1, 1'000'000},
    {"bots", each, number, "0", "N", "Bots, who give up their seats to people", 0,
     Limits::most_players},
    {"password", each, secret, "", "TEXT", "What players must give to join"},
    {"password_file", each, path, "", "FILE", "Read the password from a file"},
    {"spectators", each, truth, "", "", "Let spectators in, whatever the game says"},
    {"grace_seconds", each, number, "30", "N", "Seconds for which a dropped player keeps the seat",
     0, day_s},
    {"run_empty", each, truth, "false", "", "Keep ticking while nobody is there"},
    {"watch", each, truth, "false", "", "Start the match again when the game is edited"},
    {"temporary", one, truth, "false", "", "Close the room once it has been empty for a while"},
};

}  // namespace

std::string Key::flag() const {
  std::string spelt = "--" + std::string(name);
  std::replace(spelt.begin(), spelt.end(), '_', '-');
  return spelt;
}

std::string Key::variable() const {
  std::string spelt = "SAMETICK_";
  for (const char letter : name)
    spelt += letter == '_' ? letter : static_cast<char>(letter - 'a' + 'A');
  return spelt;
}

std::span<const Key> all_keys() { return key_table; }

const Key* find_key(std::string_view name) {
  for (const Key& key : key_table) {
    if (key.name == name) return &key;
  }
  return nullptr;
}

}  // namespace sametick::config
