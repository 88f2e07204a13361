// The routes that show, export, import, delete and back up saved players.

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/admin/routes.hpp"
#include "server/scheduler/request_error.hpp"

namespace sametick::server::routes {
namespace {

using players::PlayerStore;
using players::StoredPlayer;

constexpr std::size_t max_label_characters = 200;

std::vector<StoredPlayer> await_store(std::future<PlayerStore::Answer> future) {
  // The store gives up a little sooner by itself, and `admin` waits a little longer.
  if (future.wait_for(std::chrono::seconds(35)) != std::future_status::ready) {
    throw RequestError(RequestError::Kind::unavailable,
                       "the store of saved players gave no answer in time");
  }
  PlayerStore::Answer answer = future.get();
  if (!answer.failure.empty()) throw RequestError(RequestError::Kind::unavailable, answer.failure);
  return std::move(answer.players);
}

/// It is empty if the text is no id.
std::string player_id_in(const std::string& text) {
  return net::Address::parse_ip(text) ? "" : BanList::target_of(text);
}

bool is_label(const std::string& text) {
  return character_count(text) <= max_label_characters && printable(text) == text;
}

/// All that is saved of the one player whom the route names, by id or else by name.
std::vector<StoredPlayer> find_saved(const Call& call) {
  std::string id = player_id_in(call.subject);
  if (id.empty() && is_label(call.subject)) {
    std::set<std::string> ids;
    for (const StoredPlayer& player : await_store(call.server.store.find_by_name(call.subject)))
      ids.insert(player.player);
    std::string list;
    for (const std::string& one : ids) list += join_text(list.empty() ? "" : ", ", one);
    if (ids.size() > 1) {
      throw RequestError(
          RequestError::Kind::conflict,
          join_text("several players are named ", quote(call.subject), "; give an id: ", list));
    }
    id = list;
  }
  std::vector<StoredPlayer> found;
  if (!id.empty()) found = await_store(call.server.store.find_by_id(id));
  if (found.empty()) {
    throw RequestError(RequestError::Kind::not_found,
                       "no saved player has the name or id " + quote(call.subject));
  }
  return found;
}

Json saved_json(const std::vector<StoredPlayer>& found) {
  Json games = Json::object();
  for (const StoredPlayer& player : found) {
    Json states = Json::object();
    for (const auto& [state, text] : player.states) {
      // What something else has written into the store is shown as it is.
      const Json value = Json::parse(text, nullptr, false);
      states[state] = value.is_discarded() ? Json(text) : value;
    }
    games[player.game] = {{"name", player.name}, {"states", states}};
  }
  return {{"saved_player", found.front().player}, {"games", games}};
}

StoredPlayer player_in_import(const std::string& id, const std::string& game, const Json& entry) {
  const bool is_whole = entry.is_object() && entry.size() == 2 && entry.contains("name") &&
                        entry.contains("states") && entry["name"].is_string() &&
                        entry["states"].is_object();
  if (!is_whole) fail("the game ", quote(game), R"( must have a "name" and "states", and no more)");
  StoredPlayer player{game, id, entry["name"].get<std::string>()};
  if (game.empty() || !is_label(game)) fail(quote(game), " is no game's id");
  if (character_count(player.name) > Limits::player_name_characters || !is_label(player.name))
    fail(quote(player.name), " is no player's name");
  for (const auto& [state, value] : entry["states"].items()) {
    if (state.empty() || !is_label(state)) fail(quote(state), " is no state's name");
    player.states[state] = json_text(value);
  }
  // Nothing is written unless all of it can be read.
  players::fields_of(player.states);
  return player;
}

}  // namespace

Json show_saved(const Call& call) { return saved_json(find_saved(call)); }

Json import_saved(const Call& call) {
  const std::string id = player_id_in(call.subject);
  if (id.empty()) fail(quote(call.subject), " is no player's id, which has 32 hexadecimal digits");
  const auto games = call.body.fields().find("games");
  if (games == call.body.fields().end() || !games->is_object() || games->empty())
    fail(R"("games" must be an object with some game, as an export has it)");
  std::vector<StoredPlayer> imported;
  for (const auto& [game, entry] : games->items())
    imported.push_back(player_in_import(id, game, entry));
  for (const StoredPlayer& player : imported) await_store(call.server.store.replace(player));
  return saved_json(imported);
}

Json delete_saved(const Call& call) {
  const std::string game = call.body.text("game", max_label_characters, "");
  Json deleted = Json::array();
  for (const StoredPlayer& player : find_saved(call)) {
    if (!game.empty() && player.game != game) continue;
    await_store(call.server.store.remove(player.game, player.player));
    deleted.push_back({{"id", player.player}, {"game", player.game}, {"name", player.name}});
  }
  if (deleted.empty()) {
    throw RequestError(RequestError::Kind::not_found,
                       join_text("the game ", quote(game), " has saved nothing of that player"));
  }
  return {{"deleted", deleted}};
}

Json back_up_store(const Call& call) {
  const std::filesystem::path& file = call.server.configuration.store.file;
  if (file.empty()) {
    throw RequestError(RequestError::Kind::conflict,
                       "the store is in PostgreSQL; back it up with pg_dump");
  }
  const std::optional<std::filesystem::path> backup = players::back_up_sqlite(file);
  return {{"file", backup ? Json(backup->string()) : Json()},
          {"bytes", backup ? file_size(*backup) : 0}};
}

}  // namespace sametick::server::routes
