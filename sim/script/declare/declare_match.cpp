// What a game declares about the match as a whole.

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/declare/declarations.hpp"
#include "sim/script/game/round_state.hpp"

namespace sametick {
namespace {

/// History must be kept before the first query needs it, so it is kept for any game that spells the
/// option. Keeping it for nothing costs time, and changes no result.
std::optional<LagCompensation> lag_compensation(const CopiedValue* max_rewind,
                                                const GameSource& source, int tick_rate,
                                                bool line_of_sight) {
  constexpr Fixed usual_s = 0.4_fx;
  const auto asks = [](const auto& script) {
    return script.second.find("seen_by") != std::string::npos;
  };
  if (max_rewind == nullptr && std::ranges::none_of(source.scripts, asks)) return std::nullopt;
  const Fixed seconds = max_rewind != nullptr ? max_rewind->fixed() : usual_s;
  if (max_rewind != nullptr && (seconds < 0 || seconds > 1))
    max_rewind->refuse_type("a number of seconds from 0 to 1");
  return LagCompensation{SetLag::rounded(seconds * tick_rate), line_of_sight};
}

}  // namespace

void GameBuilder::declare_about(const Declaration& declaration) {
  constexpr std::size_t max_help_characters = 2000;
  Fields fields(declaration.table);
  const CopiedValue& api = fields.required("api");
  if (api.integer(1, std::numeric_limits<int>::max()) > lua_api_version) {
    api.refuse(
        join_text("the game needs a newer Sametick: this one offers version ", lua_api_version));
  }
  Presentation& presentation = game_.presentation;
  if (const CopiedValue* id = fields["id"]) game_.id = id->line(max_label_characters);
  if (const CopiedValue* title = fields["title"])
    presentation.title = title->line(max_label_characters);
  if (const CopiedValue* help = fields["help"]) {
    for (const CopiedValue& line : help->one_or_more())
      presentation.help +=
          join_text(presentation.help.empty() ? "" : "\n", line.line(max_line_characters));
    if (character_count(presentation.help) > max_help_characters)
      help->refuse(
          join_text("it is longer than the limit of ", max_help_characters, " characters"));
  }
  if (const CopiedValue* rate = fields["tick_rate"])
    rules_.tick_rate = static_cast<int>(rate->integer(TickRate::min, TickRate::max));
  if (const CopiedValue* sight = fields["sight"]) {
    rules_.sight = sight->fixed();
    if (rules_.sight < 0 || rules_.sight > Limits::sight)
      sight->refuse_type(join_text("a number from 0 to ", to_string(Limits::sight)));
  }
  if (const CopiedValue* walls = fields["line_of_sight"])
    presentation.line_of_sight = walls->flag();
  rules_.lag_compensation = lag_compensation(fields["max_rewind"], setup_.source, rules_.tick_rate,
                                             presentation.line_of_sight);
  const CopiedValue* spectators = fields["spectators"];
  presentation.spectators =
      spectators != nullptr ? spectators->flag() : !presentation.line_of_sight;
  if (const CopiedValue* maps = fields["maps"]) {
    for (const CopiedValue& map : maps->one_or_more()) {
      map.blamed([&] { require_map(map.text(), setup_, game_); });
      game_.rotation.push_back(map.text());
    }
  }
  fields.finish();
}

void GameBuilder::declare_map(const Declaration& declaration) {
  game_.generators[declaration.name] = declaration.table.function();
}

void GameBuilder::declare_leaderboard(const Declaration& declaration) {
  constexpr std::size_t max_leaderboards = 16;
  if (rules_.leaderboards.size() == max_leaderboards)
    fail("a game can have at most ", max_leaderboards, " leaderboards");
  Fields fields(declaration.table);
  const CopiedValue& state = fields.required("state");
  Leaderboard board{declaration.name, state.name()};
  const auto ranked = std::ranges::find(rules_.seat.states, board.state, &StateSpec::name);
  if (ranked == rules_.seat.states.end() || !ranked->saved ||
      (ranked->type != Type::integer && ranked->type != Type::fixed))
    state.refuse_type("a saved state of the player that is a number");
  if (const CopiedValue* size = fields["size"])
    board.size = static_cast<std::uint32_t>(size->integer(1, Leaderboard::max_size));
  if (const CopiedValue* order = fields["lowest_first"]) board.lowest_first = order->flag();
  fields.finish();
  const auto place = std::make_shared<const StateSpec>(
      StateSpec{.type = Type::map,
                .fields = {{.name = "place"},
                           {.name = "name", .type = Type::text},
                           {.name = "value", .type = ranked->type},
                           {.name = "you", .type = Type::flag}}});
  for (Kind* kind : {&rules_.match, &rules_.seat}) {
    if (is_entity_member(declaration.name, true) ||
        std::ranges::count(kind->states, board.name, &StateSpec::name) != 0)
      fail("the match or the player has a field of this name: choose another");
    kind->declare(
        {.name = board.name,
         .type = Type::list,
         .initial = List{},
         .audience = {kind == &rules_.seat ? Audience::Who::owner : Audience::Who::everyone},
         .item_type = Type::map,
         .item = place});
  }
  rules_.leaderboards.push_back(board);
}

void GameBuilder::declare_migration(const Declaration& declaration) {
  game_.migration = declaration.table.function();
}

void GameBuilder::choose_rotation() {
  if (!setup_.map.empty()) require_map(setup_.map, setup_, game_);
  if (game_.rotation.empty()) game_.rotation = all_map_names(setup_, game_);
  if (game_.rotation.empty())
    fail("the game has no map: draw one in its folder `maps`, or generate one with game.map");
}

void GameBuilder::declare_team(const Declaration& declaration) {
  const Name name = declaration.name;
  rules_.teams.push_back(name);
  TeamLook& look = game_.presentation.teams.emplace_back(TeamLook{name});
  Fields fields(declaration.table);
  if (const CopiedValue* color = fields["color"]) look.color = color->color();
  const CopiedValue* open = fields["open"];
  if (open == nullptr || open->flag())
    game_.open_teams.insert(
        std::upper_bound(game_.open_teams.begin(), game_.open_teams.end(), name), name);
  fields.finish();
}

std::string read_key(const CopiedValue& key) {
  constexpr std::array<std::string_view, 6> named{"space",     "enter",      "tab",
                                                  "backspace", "mouse_left", "mouse_right"};
  if (key.text().size() != 1 || key.text()[0] <= ' ' || key.text()[0] > '~') key.one_of(named);
  return key.text();
}

void GameBuilder::declare_button(const Declaration& declaration) {
  constexpr std::size_t max_keys = 8;
  Button& button = game_.presentation.buttons.emplace_back(
      Button{.name = declaration.name, .label = declaration.name});
  Fields fields(declaration.table);
  if (const CopiedValue* label = fields["label"]) button.label = label->line(max_label_characters);
  const CopiedValue& keys = fields.required("keys");
  for (const CopiedValue& key : keys.one_or_more()) button.keys.push_back(read_key(key));
  if (button.keys.size() > max_keys)
    keys.refuse(join_text("a button can have at most ", max_keys, " keys"));
  fields.finish();
}

void GameBuilder::order_buttons() {
  std::vector<Button>& declared = game_.presentation.buttons;
  std::sort(declared.begin(), declared.end(),
            [](const Button& a, const Button& b) { return a.name < b.name; });
  std::vector<Button> ordered(setup_.buttons.size());
  for (Button& button : declared) {
    const auto kept = std::find(setup_.buttons.begin(), setup_.buttons.end(), button.name.view());
    (kept != setup_.buttons.end() ? ordered[static_cast<std::size_t>(kept - setup_.buttons.begin())]
                                  : ordered.emplace_back()) = std::move(button);
  }
  declared = std::move(ordered);
  if (declared.size() > Input::max_buttons)
    fail("a game can have at most ", Input::max_buttons, " buttons");
}

void GameBuilder::declare_tile(const Declaration& declaration) {
  std::vector<TileType>& tiles = rules_.tiles;
  const auto stock = std::find_if(tiles.begin(), tiles.end(), [&](const TileType& tile) {
    return tile.name.view() == declaration.name;
  });
  TileType& tile =
      stock != tiles.end() ? *stock : tiles.emplace_back(TileType{.name = declaration.name});
  Fields fields(declaration.table);
  if (const CopiedValue* solid = fields["solid"]) tile.solid = tile.opaque = solid->flag();
  if (const CopiedValue* opaque = fields["opaque"]) tile.opaque = opaque->flag();
  if (const CopiedValue* glyph = fields["glyph"]) tile.look.glyph = glyph->text();
  if (const CopiedValue* ascii = fields["ascii"]) tile.look.ascii = ascii->text();
  if (const CopiedValue* color = fields["color"]) tile.look.color = color->color();
  if (const CopiedValue* background = fields["background"]) tile.background = background->color();
  fields.finish();
  validate(tile.look);
}

void GameBuilder::declare_choice(const Declaration& declaration) {
  Choice& choice = rules_.choices.emplace_back(Choice{.name = declaration.name});
  Fields fields(declaration.table);
  std::vector<std::size_t> players;
  if (const CopiedValue* arguments = fields["arguments"]) {
    for (const CopiedValue& argument : arguments->items()) {
      StateSpec& spec = choice.arguments.emplace_back();
      Fields parts(argument);
      spec.name = parts.required("name").name();
      if (read_spec(spec, argument, parts, false)) players.push_back(choice.arguments.size() - 1);
      parts.finish();
    }
  }
  read_pointing(choice, fields);
  choice.function = join_text("choice:", declaration.name);
  rules_.functions[choice.function] = [run = function(fields.required("run")), players](
                                          World& world, const Call& call) {
    // A client may name any id, and a player may have left since the menu was drawn.
    const auto is_player = [&](std::size_t place) {
      const EntityId id = call.arguments[place].entity();
      return world.alive(id) && &world.kind(id) == &world.rules().seat;
    };
    if (std::all_of(players.begin(), players.end(), is_player)) run(world, call);
  };
  fields.finish();
}

}  // namespace sametick
