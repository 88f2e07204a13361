#include "client_web/glue/page_state.hpp"

#include <nlohmann/json.hpp>

#include "client/display/scoreboard.hpp"

namespace sametick::web {
namespace {

using controls::Action;
using Page = display::Overlays::Page;

constexpr int max_spoken_score_rows = 17;

Json hints_json(const std::vector<display::Hint>& hints) {
  Json list = Json::array();
  for (const display::Hint& hint : hints)
    list.push_back({{"keys", hint.keys}, {"purpose", hint.purpose}});
  return list;
}

/// A button on the page presses the first key of its action.
void add_button(Json& list, std::string_view label, const std::vector<std::string>& keys) {
  if (!keys.empty()) list.push_back({{"label", label}, {"key", keys.front()}});
}

const char* name_of(Page page) {
  switch (page) {
    case Page::help: return "help";
    case Page::scores: return "scores";
    case Page::menu: return "menu";
    case Page::leave: return "leave";
    default: return "none";
  }
}

}  // namespace

Json status_json(const client::Client& client) {
  Json rooms = Json::array();
  for (const shown::Room& room : client.rooms()) {
    rooms.push_back({{"name", room.name},
                     {"game", room.game},
                     {"map", room.map},
                     {"players", room.players},
                     {"bots", room.bots},
                     {"spectators", room.spectators},
                     {"maxPlayers", room.max_players},
                     {"needsPassword", room.needs_password},
                     {"halted", room.halted}});
  }
  const client::Status& status = client.status();
  return {{"state", client::name_of(status.state)},
          {"cause", client::name_of(status.cause)},
          {"message", status.message},
          {"progress", status.progress},
          {"finished", client.finished()},
          {"room", client.room()},
          {"rooms", rooms}};
}

Json controls_json(const client::Client& client, controls::Controls& controls) {
  const shown::Game& game = client.game();
  const controls::Bindings& bindings = controls.bindings();
  const auto keys_of = [&](Action::Type type, std::size_t number) {
    return bindings.keys_of({type, {}, static_cast<int>(number)});
  };
  Json buttons = Json::array();
  for (std::size_t i = 0; i < game.buttons.size(); ++i)
    add_button(buttons, game.buttons[i].label, keys_of(Action::Type::button, i));
  Json openers = Json::array();
  for (std::size_t i = 0; i < client.menus().size(); ++i)
    add_button(openers, client.menus()[i].title, keys_of(Action::Type::menu, i));
  for (std::size_t i = 0; i < game.pointings.size(); ++i)
    add_button(openers, game.pointings[i].label, keys_of(Action::Type::point, i));

  const bool plays = client.player_number().has_value();
  return {{"title", game.title},
          {"help", game.help},
          {"role", client.timeline().recording ? "replay"
                   : plays                     ? "player"
                                               : "spectator"},
          {"moves", plays || client.may_roam()},
          {"hasTeams", !game.teams.empty()},
          {"paused", client.timeline().paused},
          {"compares", client.timeline().scripts != shown::Timeline::Scripts::only},
          {"inspects", static_cast<bool>(client.inspection().entity)},
          {"briefHints", hints_json(controls.overlays().brief_hints)},
          {"allHints", hints_json(controls.overlays().all_hints)},
          {"buttons", buttons},
          {"openers", openers}};
}

Json overlays_json(const display::Overlays& overlays) {
  const bool hidden = overlays.page == Page::menu && overlays.cursor;
  return {{"page", name_of(hidden ? Page::none : overlays.page)},
          {"entry", overlays.menu_entry},
          {"typing", overlays.typing.has_value()},
          {"toTeam", overlays.to_team},
          {"pointing", overlays.cursor ? Json(overlays.cursor->label) : Json()}};
}

Json menu_json(const shown::Menu& menu) {
  constexpr std::array positions{"center", "top", "bottom", "left", "right"};
  Json entries = Json::array();
  for (const shown::MenuEntry& entry : menu.entries)
    entries.push_back({{"label", entry.label}, {"disabled", entry.disabled}});
  return {{"title", menu.title},
          {"text", menu.text},
          {"position", positions.at(static_cast<std::size_t>(menu.position))},
          {"entries", entries}};
}

Json chat_json(const std::deque<display::Feed::Line>& lines, client::Time now) {
  Json list = Json::array();
  for (const display::Feed::Line& line : lines) {
    list.push_back({{"text", line.text},
                    {"color", line.style.color},
                    {"lifeMs", (line.expires - now) / std::chrono::milliseconds(1)}});
  }
  return list;
}

std::string headline(const client::Client& client, const display::Overlays& overlays) {
  std::string text;
  for (const shown::HudItem& item : client.hud())
    if (item.type == HudItem::Type::banner) text += item.text + '\n';
  const std::string result = display::match_word(client, "result");
  if (!result.empty()) text += "Round over: " + result + '\n';
  if (overlays.page != Page::scores) return text;
  const display::Scoreboard scoreboard(client);
  display::Canvas measure({}, false);
  const display::Size size = scoreboard.size(display::Pane(measure));
  display::Canvas canvas({size.columns, std::min(size.rows, max_spoken_score_rows)}, false);
  scoreboard.draw(display::Pane(canvas));
  return text + canvas.text();
}

}  // namespace sametick::web
