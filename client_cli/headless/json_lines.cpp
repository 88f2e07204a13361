#include "client_cli/headless/json_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json/json_text.hpp"
#include "sim/json/value_json.hpp"

namespace sametick::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string line_of(const Json& json) { return json_text(json, JsonCharacters::utf8) + '\n'; }

template <typename Items, typename Describe>
Json list_of(const Items& items, Describe describe) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(describe(item));
  return list;
}

Json object_of(const std::vector<Field>& fields) {
  Json object = Json::object();
  for (const auto& [name, value] : fields) object[name.str()] = json_of(value);
  return object;
}

Json name_or_null(const Name& name) { return name.empty() ? Json() : Json(name.str()); }

Json number_or_null(std::optional<PlayerNumber> number) {
  return number ? Json(static_cast<int>(*number)) : Json();
}

std::string color_text(Color color) { return fmt::format("#{:06x}", color); }

Json describe_spec(const StateSpec& spec) {
  return {{"name", spec.name.str()}, {"type", to_string(spec.type)}};
}

Json describe_kind(const shown::Kind& kind) {
  return {{"name", kind.name.str()},
          {"glyph", kind.look.glyph},
          {"color", color_text(kind.look.color)},
          {"size", json_of(kind.half_size * 2)},
          {"states", list_of(kind.states, describe_spec)}};
}

Json describe_tile(const TileType& tile) {
  return {{"name", tile.name.str()},
          {"solid", tile.solid},
          {"opaque", tile.opaque},
          {"glyph", tile.look.glyph},
          {"color", color_text(tile.look.color)}};
}

Json describe_entity(const shown::Entity& entity) {
  Json states = Json::object();
  for (std::size_t i = 0; i < entity.states.size(); ++i)
    if (entity.states[i].is_set())
      states[entity.kind->states[i].name.str()] = json_of(entity.states[i]);
  return {{"id", entity.id.value},
          {"kind", entity.kind->name.str()},
          {"x", entity.position.x.to_double()},
          {"y", entity.position.y.to_double()},
          {"vx", entity.velocity.x.to_double()},
          {"vy", entity.velocity.y.to_double()},
          {"facing", entity.facing.to_double()},
          {"team", name_or_null(entity.team)},
          {"player", number_or_null(entity.player)},
          {"states", std::move(states)}};
}

Json describe_event(const shown::Event& event) {
  Json json{{"name", event.name.str()}, {"tick", event.tick.count}};
  if (event.position) {
    json["x"] = event.position->x.to_double();
    json["y"] = event.position->y.to_double();
  }
  if (!event.text.empty()) json["text"] = event.text;
  json["fields"] = object_of(event.fields);
  return json;
}

Json describe_players(const std::vector<shown::Player>& players) {
  return list_of(players, [](const shown::Player& player) -> Json {
    return {{"number", static_cast<int>(player.number)},
            {"id", player.seat.value},
            {"name", player.name},
            {"team", name_or_null(player.team)},
            {"bot", player.bot},
            {"scores", list_of(player.scores, json_of)}};
  });
}

Json describe_menu(const shown::Menu& menu) {
  const auto describe_entry = [](const shown::MenuEntry& entry) -> Json {
    if (entry.disabled) return {{"label", entry.label}, {"disabled", true}};
    return {{"label", entry.label},
            {"choose", entry.choice.str()},
            {"arguments", list_of(entry.arguments, json_of)}};
  };
  Json described{{"name", menu.name.str()},
                 {"title", menu.title},
                 {"entries", list_of(menu.entries, describe_entry)}};
  if (!menu.text.empty()) described["text"] = menu.text;
  if (!menu.on_close.empty()) described["on_close"] = menu.on_close.str();
  return described;
}

Json describe_chat(const shown::ChatLine& line) {
  return {{"sender", line.sender.empty() ? Json() : Json(line.sender)},
          {"player", number_or_null(line.player)},
          {"team_only", line.team_only},
          {"text", line.text}};
}

Json describe_result(const RoundResult& result) {
  Json match = object_of(result.match_states);
  return {{"round", match["round"]},
          {"winner", match["winner"]},
          {"text", match["result"]},
          {"players", describe_players(result.players)}};
}

/// Written directly: as JSON values, the largest map would take 256 MB.
std::string map_text(const TileMap& map) {
  std::string text =
      fmt::format(R"({{"width":{},"height":{},"cells":[)", map.width(), map.height());
  const auto width = static_cast<std::size_t>(map.width());
  for (std::size_t first = 0; first < map.cells().size(); first += width)
    text += fmt::format("{}[{}]", first > 0 ? "," : "",
                        fmt::join(map.cells().subspan(first, width), ","));
  return text + "]}";
}

}  // namespace

std::string game_line(const client::Client& client) {
  const shown::Game& game = client.game();
  const auto name_of = [](const auto& named) { return named.name.str(); };
  const auto describe_choice = [](const shown::Choice& choice) -> Json {
    return {{"name", choice.name.str()}, {"arguments", list_of(choice.arguments, describe_spec)}};
  };
  std::string line = line_of(
      {{"type", "game"},
       {"title", game.title},
       {"help", game.help},
       {"room", client.room()},
       {"player", number_or_null(client.player_number())},
       {"tick_rate", game.tick_rate},
       {"line_of_sight", game.line_of_sight},
       {"buttons", list_of(game.buttons, name_of)},
       {"choices", list_of(game.choices, describe_choice)},
       {"teams", list_of(game.teams, name_of)},
       {"scoreboard",
        list_of(game.scoreboard, [](const ScoreColumn& column) { return column.state.str(); })},
       {"kinds", list_of(game.kinds, describe_kind)},
       {"tiles", list_of(game.tiles, describe_tile)}});
  return line.insert(line.rfind('}'), R"(,"map":)" + map_text(client.map()));
}

std::string tick_line(client::Client& client, std::uint64_t input_line,
                      const std::vector<RoundResult>& results) {
  const auto describe_change = [](const shown::TileChange& change) -> Json {
    return {{"x", change.cell.x}, {"y", change.cell.y}, {"tile", change.tile}};
  };
  const shown::View& view = client.snapshot();
  return line_of({{"type", "tick"},
                  {"tick", view.tick.count},
                  {"you", json_of(view.you)},
                  {"input", input_line},
                  {"entities", list_of(view.entities, describe_entity)},
                  {"events", list_of(client.take_events(), describe_event)},
                  {"tile_changes", list_of(client.take_tile_changes(), describe_change)},
                  {"chat", list_of(client.take_chat(), describe_chat)},
                  {"results", list_of(results, describe_result)},
                  {"match", object_of(client.match_states())},
                  {"seat", object_of(client.player_states())},
                  {"players", describe_players(client.players())},
                  {"menus", list_of(client.menus(), describe_menu)}});
}

std::string status_line(const client::Status& status) {
  return line_of({{"type", "status"},
                  {"state", client::name_of(status.state)},
                  {"cause", client::name_of(status.cause)},
                  {"message", status.message}});
}

std::string error_line(std::uint64_t input_line, std::string_view message) {
  return line_of({{"type", "error"}, {"line", input_line}, {"message", message}});
}

}  // namespace sametick::cli
