#include "sim/script/declare/declarations.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/game/round_state.hpp"
#include "sim/script/game/spawn_points.hpp"
#include "sim/script/sandbox/globals.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_declarations = 8192;
constexpr std::size_t max_problems = 100;

struct Declarer {
  const char* name;
  void (GameBuilder::*declare)(const Declaration&);
  enum class Count : std::uint8_t { once, named, many } count;
};

/// Declarations are read in this order, so each sort may refer to those before it.
constexpr std::array<Declarer, 16> declarers{{
    {"map", &GameBuilder::declare_map, Declarer::Count::named},
    {"about", &GameBuilder::declare_about, Declarer::Count::once},
    {"team", &GameBuilder::declare_team, Declarer::Count::named},
    {"button", &GameBuilder::declare_button, Declarer::Count::named},
    {"tile", &GameBuilder::declare_tile, Declarer::Count::named},
    {"thinker", &GameBuilder::declare_thinker, Declarer::Count::named},
    {"player", &GameBuilder::declare_player, Declarer::Count::once},
    {"match", &GameBuilder::declare_match, Declarer::Count::once},
    {"leaderboard", &GameBuilder::declare_leaderboard, Declarer::Count::named},
    {"kind", &GameBuilder::declare_kind, Declarer::Count::named},
    {"choice", &GameBuilder::declare_choice, Declarer::Count::named},
    {"event", &GameBuilder::declare_event, Declarer::Count::named},
    {"hud", &GameBuilder::declare_hud, Declarer::Count::many},
    {"menu", &GameBuilder::declare_menu, Declarer::Count::named},
    {"migrate", &GameBuilder::declare_migration, Declarer::Count::once},
    {"scoreboard", &GameBuilder::declare_scoreboard, Declarer::Count::once},
}};

/// What the functions of `game` gather while the scripts run.
struct Notes {
  std::vector<Declaration> declarations;
  std::map<std::string, std::string> overrides;
  std::vector<std::string> settings;
};

/// Null while a test loads: a module that it requires may declare things, to no effect.
Notes* notes_of(lua_State* lua) {
  const Sandbox::Phase phase = Sandbox::of(lua).phase();
  if (phase == Sandbox::Phase::running)
    fail(
        "a game is declared while it loads, and not while it runs: require this file at the top of "
        "another");
  return phase == Sandbox::Phase::loading_game
             ? static_cast<Notes*>(lua_touserdata(lua, lua_upvalueindex(1)))
             : nullptr;
}

/// Its upvalues are the notes and the number of its declarer.
int note_declaration(lua_State* lua) {
  if (notes_of(lua) == nullptr) return 0;
  std::vector<Declaration>& declarations = notes_of(lua)->declarations;
  const Declarer& declarer =
      declarers.at(static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(2))));
  const bool named = declarer.count == Declarer::Count::named;
  Declaration declaration{.what = declarer.name, .place = Sandbox::of(lua).where()};
  if (named) declaration.name = name_at(lua, 1, "the name").view();
  declaration.table = CopiedValue::at(lua, named ? 2 : 1);
  if (declarations.size() == max_declarations)
    fail("a game cannot have more than ", max_declarations, " declarations");
  for (const Declaration& other : declarations) {
    if (declarer.count == Declarer::Count::many || other.what != declaration.what ||
        other.name != declaration.name)
      continue;
    fail(named ? join_text(other.what, " ", quote(other.name)) : join_text("game.", other.what),
         " is already declared, at ", other.place);
  }
  Sandbox::of(lua).charge(declarations.size() / 4);
  declarations.push_back(std::move(declaration));
  return 0;
}

int note_settings(lua_State* lua) {
  Notes unused;
  Notes& notes = notes_of(lua) != nullptr ? *notes_of(lua) : unused;
  push_settings(lua, CopiedValue::at(lua, 1), notes.overrides, notes.settings);
  return 1;
}

void open_game_api(Sandbox& sandbox, Notes& notes) {
  lua_State* lua = sandbox.lua();
  lua_newtable(lua);
  for (std::size_t i = 0; i <= declarers.size(); ++i) {
    lua_pushlightuserdata(lua, &notes);
    lua_pushinteger(lua, static_cast<lua_Integer>(i));
    lua_pushcclosure(lua, i < declarers.size() ? native<note_declaration> : native<note_settings>,
                     2);
    lua_setfield(lua, -2, i < declarers.size() ? declarers.at(i).name : "settings");
  }
  make_strict(lua, "game");
  sandbox.set_global("game");
}

/// Where `key =` next stands in a text.
std::size_t find_assignment(std::string_view text, std::string_view key, std::size_t from) {
  const auto in_word = [](char byte) {
    return byte == '_' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
  };
  for (std::size_t at = text.find(key, from); at != std::string_view::npos;
       at = text.find(key, at + 1)) {
    const std::size_t after = text.find_first_not_of(' ', at + key.size());
    if ((at == 0 || !in_word(text[at - 1])) && after != std::string_view::npos &&
        text[after] == '=' && !text.substr(after).starts_with("=="))
      return at;
  }
  return std::string_view::npos;
}

}  // namespace

std::vector<std::string> game_api_names() {
  std::vector<std::string> names{"game.settings"};
  for (const Declarer& declarer : declarers) names.push_back(join_text("game.", declarer.name));
  return names;
}

LoadedGame load_game(Sandbox& sandbox, const MatchSetup& setup, const MatchHost& host) {
  const std::string entry_place = sandbox.in_folder(join_text(entry_script, ":1: "));
  Notes notes{.overrides = setup.settings};
  std::vector<std::string> problems;
  try {
    if (!setup.source.scripts.contains(std::string(entry_script)))
      fail("the game has no ", entry_script);
    open_world_api(sandbox);
    open_game_api(sandbox, notes);
    sandbox.load_game(std::string(entry_script));
  } catch (const Error& error) {
    throw GameError({error.what()});
  }
  problems.reserve(notes.overrides.size());
  for (const auto& [name, value] : notes.overrides) {
    problems.push_back(join_text(entry_place, "the game has no setting ", quote(name),
                                 suggest(name, notes.settings)));
  }
  if (std::none_of(notes.declarations.begin(), notes.declarations.end(),
                   [](const Declaration& each) { return each.what == "about"; })) {
    problems.push_back(join_text(
        entry_place,
        "a game must state the version of the API that it is written for: game.about { api = ",
        lua_api_version, " }"));
  }
  LoadedGame loaded = GameBuilder(sandbox, setup, host).build(notes.declarations, problems);
  if (!problems.empty()) throw GameError(std::move(problems));
  return loaded;
}

GameBuilder::GameBuilder(Sandbox& sandbox, const MatchSetup& setup, const MatchHost& host)
    : sandbox_(sandbox), setup_(setup), host_(host) {
  rules_.version = setup.rules;
  rules_.limits.players = setup.max_players;
  rules_.limits.memory_bytes = std::min(setup.memory_bytes, host.most_memory_bytes);
  game_.presentation.title = printable(setup.source.name);
  declare_rounds(rules_, game_);
}

LoadedGame GameBuilder::build(const std::vector<Declaration>& declarations,
                              std::vector<std::string>& problems) {
  declarations_ = &declarations;
  problems_ = &problems;
  const auto declares_spawn = [](const Declaration& each) {
    return each.what == "kind" && each.name == spawn_kind.view();
  };
  if (std::none_of(declarations.begin(), declarations.end(), declares_spawn))
    rules_.kinds.push_back({.name = spawn_kind});
  for (const Declarer& declarer : declarers) {
    for (const Declaration& declaration : declarations) {
      if (declaration.what == declarer.name && problems.size() < max_problems) declare(declaration);
    }
  }
  try {
    order_buttons();
    choose_rotation();
  } catch (const Error& error) {
    problems.push_back(sandbox_.in_folder(join_text(entry_script, ":1: ", error.what())));
  }
  present_rounds(game_.presentation);
  return std::move(loaded_);
}

void GameBuilder::declare(const Declaration& declaration) {
  if (!begun_.insert(&declaration).second) return;
  const auto note = [&](std::string_view path, std::string_view message) {
    const std::string subject = declaration.name.empty()
                                    ? join_text("game.", declaration.what)
                                    : join_text(declaration.what, " ", quote(declaration.name));
    problems_->push_back(
        sandbox_.in_folder(join_text(place_of(declaration, path), ": ", subject,
                                     message.starts_with('[') ? "" : ": ", message)));
  };
  try {
    const auto declarer =
        std::find_if(declarers.begin(), declarers.end(),
                     [&](const Declarer& each) { return each.name == declaration.what; });
    (this->*declarer->declare)(declaration);
  } catch (const CopiedValueError& error) {
    note(error.path(), error.what());
  } catch (const Error& error) {
    note({}, error.what());
  }
}

/// Lua does not keep the line of a table's field, so it is looked for in the text that follows.
std::string GameBuilder::place_of(const Declaration& declaration, std::string_view path) const {
  const std::size_t colon = declaration.place.rfind(':');
  const auto script = setup_.source.scripts.find(declaration.place.substr(0, colon));
  if (script == setup_.source.scripts.end()) return declaration.place;
  std::string_view text = script->second;
  std::size_t at = 0;
  for (int line = std::stoi(declaration.place.substr(colon + 1)); line > 1; --line)
    at = text.find('\n', at) + 1;
  text = text.substr(0, text.find("\ngame.", at));
  while (!path.empty()) {
    const std::size_t end = std::min(path.find_first_of(".["), path.size());
    std::size_t found = std::string_view::npos;
    if (path.front() == '[') {
      // Items are taken to be tables that stand on lines of their own.
      const std::size_t close = path.find(']');
      found = at;
      for (int item = std::atoi(std::string(path.substr(1, close)).c_str());
           item > 0 && found != std::string_view::npos;) {
        found = text.find('\n', found);
        if (found != std::string_view::npos) found = text.find_first_not_of(" \t", found + 1);
        if (found != std::string_view::npos && text[found] == '{') --item;
      }
      path.remove_prefix(std::min(close, path.size() - 1) + 1);
    } else {
      if (end > 0) found = find_assignment(text, path.substr(0, end), at);
      path.remove_prefix(std::max<std::size_t>(end, 1));
    }
    if (found != std::string_view::npos) at = found;
  }
  return join_text(
      script->first, ":",
      std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '\n') + 1);
}

Function GameBuilder::function(const CopiedValue& given, Arguments arguments) {
  if (given.is() == CopiedValue::Is::text) {
    const auto found = host_.functions.find(given.text());
    if (found == host_.functions.end())
      given.refuse(join_text("expected a function, and this program has no C++ function ",
                             quote(given.text())));
    game_.host_functions.insert(found->first);
    return found->second;
  }
  return [&sandbox = sandbox_, kept = given.function(), arguments](World& world, const Call& call) {
    sandbox.call_kept(kept, [&] {
      lua_State* lua = sandbox.lua();
      push_entity(lua, call.self);
      const bool touches = arguments == Arguments::touch;
      if (touches) {
        push_entity(lua, call.other);
        push_vec(lua, call.point);
      }
      for (const Value& argument : call.arguments) {
        // An action may run long after it was sent.
        if (argument.type() == Type::entity && !world.exists(argument.entity())) {
          lua_pushnil(lua);
        } else {
          push_value(lua, argument);
        }
      }
      return (touches ? 3 : 1) + static_cast<int>(call.arguments.size());
    });
  };
}

std::string GameBuilder::add_function(std::string name, const CopiedValue& given,
                                      Arguments arguments) {
  if (given.is() == CopiedValue::Is::flag && !given.flag()) return {};
  rules_.functions[name] = function(given, arguments);
  return name;
}

std::int64_t GameBuilder::ticks(const CopiedValue& seconds) const {
  return seconds.blamed([&] { return ticks_in(seconds.number(), rules_.tick_rate); });
}

Audience GameBuilder::audience(const CopiedValue& given) const {
  return given.blamed([&] { return audience_named(given.text(), rules_); });
}

}  // namespace sametick
