#include "sim/script/rounds.hpp"

#include <algorithm>

#include "sim/content/text_map.hpp"
#include "sim/script/placement.hpp"
#include "sim/script/stack.hpp"
#include "sim/text/message.hpp"
#include "sim/text/suggest.hpp"
#include "sim/text/utf8.hpp"

namespace sametick {
namespace {

constexpr Name next_round = "next_round";

/// Runs hooks so that an error in one does not cost the others their turn. The first is the fault.
class HookRun {
 public:
  void run(const Function& hook, World& world, EntityId self) try {
    if (hook) hook(world, {.self = self});
  } catch (const Error& error) {
    if (!first_error_) first_error_ = error.what();
  }
  void finish() const {
    if (first_error_) fail(*first_error_);
  }

 private:
  std::optional<std::string> first_error_;
};

/// The text of a map, from the string or the list of lines on top of the stack.
std::string map_text(lua_State* lua) {
  if (!lua_istable(lua, -1))
    return std::string(text_at(lua, -1, "a generated map, if it is no list of lines,"));
  std::string text;
  const int top = lua_gettop(lua);
  for (lua_Integer line = 1; lua_rawgeti(lua, top, line) != LUA_TNIL; ++line) {
    text.append(text_at(lua, -1, "a line of a generated map")).append("\n");
    Sandbox::of(lua).charge(1 + lua_rawlen(lua, -1));
    lua_settop(lua, top);
  }
  return text;
}

}  // namespace

void declare_rounds(Rules& rules, Game& game) {
  Kind& match = rules.match;
  match.declare({.name = "round", .initial = 0});
  for (const char* name : {"map", "next_map", "winner", "result"})
    match.declare({.name = name, .type = Type::text});
  match.on_spawn = "rounds:first";
  match.actions = {{next_round, "rounds:next"}, {"change_map", "rounds:change_map"}};
  rules.seat.on_spawn = "rounds:join";
  game.actions.insert("change_map");
}

void present_rounds(Presentation& presentation) {
  presentation.hud.push_back(
      {.type = HudItem::Type::banner, .text = {{.blank = Reference{.name = "result"}}}});
  presentation.hud.push_back({.type = HudItem::Type::countdown,
                              .label = "Next round",
                              .value = {.what = Reference::What::timer, .name = next_round}});
  presentation.events.push_back({.name = "announce", .text = "{text}"});
  presentation.events.push_back({.name = "round_over", .text = "{text}", .color = 0xffd75f});
}

bool end_round(World& world, const RoundResult& result) {
  const EntityId match = world.match();
  const std::int64_t pause_ticks =
      std::max<std::int64_t>(ticks_in(result.pause_s, world.rules().tick_rate), 1);
  const Value winner = conform(result.winner, {.type = Type::text});
  const Value text =
      conform(result.text.value_or(result.winner.empty() ? "A draw" : result.winner + " wins"),
              {.type = Type::text});
  if (world.get(match, "winner").is_set()) return false;
  world.start_timer(match, next_round, pause_ticks);
  world.set(match, "winner", winner);
  world.set(match, "result", text);
  world.emit({.name = "round_over", .fields = {{"text", text}, {"winner", winner}}});
  return true;
}

std::vector<std::string> all_map_names(const MatchSetup& setup, const Game& game) {
  std::set<std::string> names(setup.map_names.begin(), setup.map_names.end());
  for (const auto& [name, function] : game.generators) names.insert(name);
  return {names.begin(), names.end()};
}

void require_map(const std::string& name, const MatchSetup& setup, const Game& game) {
  const std::vector<std::string> known = all_map_names(setup, game);
  if (std::find(known.begin(), known.end(), name) == known.end())
    fail("the game has no map ", quote(name), suggest(name, known));
}

void Rounds::add_functions(Rules& rules) {
  rules.functions["rounds:first"] = [this](World& world, const Call& /*call*/) {
    start(world, setup_.map.empty() ? game_.rotation.front() : setup_.map);
  };
  rules.functions["rounds:next"] = [this](World& world, const Call& call) {
    try {
      start(world, std::string(world.get(call.self, "next_map").text()));
    } catch (const Error&) {
      // The match must go on, though the next map is misnamed or cannot be drawn.
      if (world.get(call.self, "winner").is_set() && !world.timer(call.self, next_round)) {
        world.set(call.self, "next_map", map_after(world.get(call.self, "map").text()));
        world.start_timer(call.self, next_round, world.rules().tick_rate);
      }
      throw;
    }
  };
  rules.functions["rounds:change_map"] = [this](World& world, const Call& call) {
    if (call.arguments.size() != 1) fail("change_map takes the name of a map");
    start(world, conform(call.arguments[0], {.type = Type::text}).text());
  };
  rules.functions["rounds:join"] = [this](World& world, const Call& call) { join(world, call); };
}

std::string Rounds::map_after(const std::string& name) const {
  if (!setup_.map.empty()) return setup_.map;
  const std::vector<std::string>& rotation = game_.rotation;
  const auto now = std::find(rotation.begin(), rotation.end(), name);
  return now == rotation.end() || now + 1 == rotation.end() ? rotation.front() : *(now + 1);
}

std::shared_ptr<const Map> Rounds::load_map(const std::string& name) {
  require_map(name, setup_, game_);
  if (std::binary_search(setup_.map_names.begin(), setup_.map_names.end(), name))
    return loaded.emplace_back(maps_(name));
  lua_State* lua = sandbox_.lua();
  // What an earlier error has left on the stack goes: no script is running.
  lua_settop(lua, 0);
  sandbox_.push_kept(game_.generators.at(name));
  sandbox_.call(0, 1);
  const std::string text = map_text(lua);
  lua_settop(lua, 0);
  return std::make_shared<const Map>(
      parse_text_map(text, {.name = name, .file = join_text("generated map ", quote(name))}));
}

void Rounds::start(World& world, const std::string& map_name) {
  const std::shared_ptr<const Map> map = load_map(map_name);
  // At most a quarter of a tick's budget, for the largest map: enough to stop a flood of changes.
  sandbox_.charge(1000 + map->cells.size() / 2);
  const Placement placement(*map, world.rules());
  if (!placement.findings().problems.empty()) fail(placement.findings().problems.front());
  placement.apply(world);

  const EntityId match = world.match();
  const Value& last_round = world.get(match, "round");
  world.set(match, "round",
            last_round.is_set()
                ? last_round.integer() % std::numeric_limits<std::int64_t>::max() + 1
                : 1);
  world.set(match, "map", map_name);
  world.set(match, "next_map", map_after(map_name));
  world.set(match, "winner", {});
  world.set(match, "result", {});
  world.stop_timer(match, next_round);
  HookRun hooks;
  hooks.run(game_.on_match_round, world, match);
  for (const EntityId seat : world.seats()) hooks.run(game_.on_player_round, world, seat);
  hooks.finish();
}

void Rounds::join(World& world, const Call& call) const {
  const auto size_of = [&](const Name& team) {
    return std::count_if(world.seats().begin(), world.seats().end(),
                         [&](EntityId seat) { return world.team(seat) == team; });
  };
  const auto smallest =
      std::min_element(game_.open_teams.begin(), game_.open_teams.end(),
                       [&](const Name& a, const Name& b) { return size_of(a) < size_of(b); });
  if (smallest != game_.open_teams.end()) world.set_team(call.self, *smallest);
  HookRun hooks;
  hooks.run(game_.on_join, world, call.self);
  hooks.run(game_.on_player_round, world, call.self);
  hooks.finish();
}

}  // namespace sametick
