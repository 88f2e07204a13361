#include "server/admin/admin_verbs.hpp"

#include <algorithm>

namespace sametick {
namespace {

std::vector<AdminVerb> server_verbs() {
  using enum AdminVerb::Type;
  using Argument = AdminVerb::Argument;
  constexpr Argument room{"room", "The room's name", true};
  constexpr Argument in_room{"--room", "Only in this room"};
  constexpr Argument reason{"--reason", "Why"};
  constexpr Argument recording{"recording", "Its name, as `recordings` lists it", true};
  return {
      {"status", "Tell how the server is", "GET", "/v1/status"},
      {"rooms", "List the rooms", "GET", "/v1/rooms"},
      {"ticks", "List how long a room's last ticks took", "GET", "/v1/rooms/{room}/ticks", {room}},
      {"create", "Open a room", "POST", "/v1/rooms", {{"name", "The room's name", true}}},
      {"close", "Close a room", "DELETE", "/v1/rooms/{room}", {room, reason}},
      {"map",
       "Start a round on another map",
       "POST",
       "/v1/rooms/{room}/map",
       {room, {"map", "One of the game's maps", true}}},
      {"pause", "Stop a room's time", "POST", "/v1/rooms/{room}/pause", {room}},
      {"resume", "Let it run again", "POST", "/v1/rooms/{room}/resume", {room}},
      {"step",
       "Run some ticks, and pause",
       "POST",
       "/v1/rooms/{room}/step",
       {room, {"ticks", "How many (default 1)", false, number}}},
      {"speed",
       "Run a room faster or slower",
       "POST",
       "/v1/rooms/{room}/speed",
       {room, {"speed", "1 is the game's own", true, number}}},
      {"restart",
       "Start a new match, also in a room that has failed",
       "POST",
       "/v1/rooms/{room}/restart",
       {room}},
      {"adopt",
       "Go on with the match under the game as it is installed now",
       "POST",
       "/v1/rooms/{room}/adopt",
       {room, {"--force", "Even if that loses states, entities or variables", false, truth}}},
      {"restore",
       "Bring back a match that was displaced or set aside",
       "POST",
       "/v1/rooms/{room}/restore",
       {room, {"recording", "One of the room's (default: that of the last such match)"}}},
      {"announce",
       "Show players a line",
       "POST",
       "/v1/announce",
       {{"text", "The line", true}, in_room}},
      {"players",
       "List players, bots and spectators",
       "GET",
       "/v1/players",
       {{"room", "Only in this room"}}},
      {"kick",
       "Turn a player out",
       "POST",
       "/v1/kick",
       {{"player", "A name or an id", true}, in_room, reason}},
      {"ban",
       "Turn a player out for good",
       "POST",
       "/v1/bans",
       {{"player", "A name, an id or an address", true},
        in_room,
        reason,
        {"--by-address", "Ban the player's address too", false, truth}}},
      {"unban",
       "Lift a ban",
       "DELETE",
       "/v1/bans/{target}",
       {{"target", "An id or an address", true}}},
      {"bans", "List the bans", "GET", "/v1/bans"},
      {"recordings", "List the recordings", "GET", "/v1/recordings"},
      {"download",
       "Fetch a recording",
       "GET",
       "/v1/recordings/{recording}",
       {recording,
        {"output", "The file to write (default: the same name)"},
        {"--force", "Replace whatever file is there", false, truth}}},
      {"pin",
       "Keep a recording whatever the size limit",
       "PUT",
       "/v1/recordings/{recording}/pin",
       {recording}},
      {"unpin", "Let it be removed again", "DELETE", "/v1/recordings/{recording}/pin", {recording}},
      {"drain", "Take no new players", "POST", "/v1/drain"},
      {"undrain", "Take them again", "DELETE", "/v1/drain"},
  };
}

std::vector<AdminVerb> saved_player_verbs() {
  using enum AdminVerb::Type;
  constexpr AdminVerb::Argument saved_player{"player", "An id, or the name last played under",
                                             true};
  return {
      {"saved", "Show a player's saved data", "GET", "/v1/saved/{player}", {saved_player}},
      {"export",
       "Write a player's saved data to a file",
       "GET",
       "/v1/saved/{player}",
       {saved_player,
        {"output", "The file to write (default: ID.json)"},
        {"--force", "Replace whatever file is there", false, truth}}},
      {"import",
       "Replace a player's saved data with that of a file",
       "PUT",
       "/v1/saved/{player}",
       {{"file", "What `export` has written", true},
        {"--player", "The id to give it to (default: the one in the file)"}}},
      {"delete",
       "Delete a player's saved data",
       "DELETE",
       "/v1/saved/{player}",
       {saved_player, {"--game", "Only that of the game with this id"}}},
      {"backup", "Write a copy of the SQLite store, to back up", "POST", "/v1/backup"},
  };
}

}  // namespace

std::string AdminVerb::Argument::field() const {
  std::string spelt(name.substr(name.find_first_not_of('-')));
  std::replace(spelt.begin(), spelt.end(), '-', '_');
  return spelt;
}

std::span<const AdminVerb> admin_verbs() {
  static const std::vector<AdminVerb> verbs = [] {
    std::vector<AdminVerb> all = server_verbs();
    for (AdminVerb& verb : saved_player_verbs()) all.push_back(std::move(verb));
    return all;
  }();
  return verbs;
}

}  // namespace sametick
