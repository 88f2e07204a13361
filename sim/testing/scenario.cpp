#include "sim/testing/scenario.hpp"

#include <algorithm>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/content/map/text_map.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/testing/scenario_recorder.hpp"
#include "sim/testing/screen_api.hpp"
#include "sim/testing/test_api.hpp"

namespace sametick {
namespace {

constexpr const char* inline_map = "(the scenario's map)";
constexpr std::size_t max_scenarios = 10'000;

/// A fresh match, with a scenario file loaded into its sandbox.
class ScenarioRun {
 public:
  ScenarioRun(MatchSetup setup, MatchHost host, const std::string& path, const std::string& text);

  static ScenarioRun& of(lua_State* lua) {
    return *static_cast<ScenarioRun*>(lua_touserdata(lua, lua_upvalueindex(1)));
  }

  /// Throws Error or ScriptOverrun if it fails.
  void play(const std::string& name);
  /// Runs a tick with the commands that are waiting, and this one.
  void step(std::optional<Command> command = std::nullopt);
  PlayerNumber number_of(lua_State* lua) const {
    return world_of(lua).player(entity_at(lua, 1, "the player")).number;
  }

  Match match;
  Sandbox& sandbox = match.sandbox();
  std::vector<Scenario> scenarios;
  std::vector<Command> waiting;
  EventLog events;
  std::vector<std::uint64_t> checksums;
  bool has_invariants = false;
  std::optional<ScenarioRecorder> recorder;
};

int declare_scenario(lua_State* lua) {
  ScenarioRun& run = ScenarioRun::of(lua);
  if (run.sandbox.phase() == Sandbox::Phase::running) fail("a scenario cannot declare another");
  if (run.scenarios.size() == max_scenarios)
    fail("a file can have at most ", max_scenarios, " scenarios");
  const std::string name(text_at(lua, 1, "the name"));
  const bool has_options = lua_gettop(lua) > 2;
  if (std::any_of(run.scenarios.begin(), run.scenarios.end(),
                  [&](const Scenario& other) { return other.name == name; }))
    fail("two scenarios are named ", quote(name));
  run.scenarios.push_back({name, has_options ? CopiedValue::at(lua, 2) : CopiedValue(),
                           CopiedValue::at(lua, has_options ? 3 : 2).function(),
                           run.sandbox.where()});
  return 0;
}

/// A scenario may set up any world, so invariants are for recordings and `explore`.
int note_invariant(lua_State* lua) {
  read_invariant_name(lua);
  ScenarioRun::of(lua).has_invariants = true;
  return 0;
}

int scenario_join(lua_State* lua) {
  const World& world = world_of(lua);
  Join join{.name = std::string(text_at(lua, 1, "the name"))};
  const CopiedValue options = CopiedValue::at(lua, 2);
  Fields fields(options);
  if (const CopiedValue* bot = fields["bot"]) join.bot = bot->flag();
  if (const CopiedValue* identity = fields["identity"]) join.identity = identity->text();
  if (const CopiedValue* saved = fields["saved"]) {
    for (const CopiedValue& state : saved->fields())
      join.saved.push_back({state.blamed([&] { return Name(state.key()); }), state.value()});
  }
  const CopiedValue* at = fields["at"];
  fields.finish();
  while (world.seat(join.player))
    join.player = static_cast<PlayerNumber>(static_cast<int>(join.player) + 1);
  ScenarioRun::of(lua).step(join);
  const EntityId seat = world.seat(join.player);
  if (at != nullptr && !world.controlled_by(seat))
    at->refuse("the player has no entity to put there");
  if (at != nullptr) world_of(lua).teleport(world.controlled_by(seat), at->vector());
  push_entity(lua, seat);
  return 1;
}

int scenario_leave(lua_State* lua) {
  ScenarioRun& run = ScenarioRun::of(lua);
  run.step(Leave{run.number_of(lua)});
  return 0;
}

int scenario_input(lua_State* lua) {
  ScenarioRun& run = ScenarioRun::of(lua);
  const PlayerNumber player = run.number_of(lua);
  Input input;
  const CopiedValue given = CopiedValue::at(lua, 2);
  Fields fields(given);
  if (const CopiedValue* move = fields["move"]) input.set_move(move->vector());
  if (const CopiedValue* aim = fields["aim"]) input.set_aim(aim->vector());
  for (const auto& [key, bits] :
       {std::pair("hold", &input.buttons), std::pair("tap", &input.taps)}) {
    const CopiedValue* buttons = fields[key];
    for (const CopiedValue& button :
         buttons != nullptr ? buttons->one_or_more() : std::span<const CopiedValue>())
      *bits |= button_bit(context_of(lua).game, button.text());
  }
  fields.finish();
  run.waiting.emplace_back(SetInput{player, input});
  return 0;
}

int scenario_lag(lua_State* lua) {
  ScenarioRun& run = ScenarioRun::of(lua);
  const PlayerNumber player = run.number_of(lua);
  const Fixed seconds = fixed_at(lua, 2, "the lag");
  if (seconds < 0 || seconds > 60) refuse_value(lua, 2, "the lag", "from 0 to 60 seconds");
  run.waiting.emplace_back(
      SetLag{player, SetLag::rounded(seconds * world_of(lua).rules().tick_rate)});
  return 0;
}

int scenario_choose(lua_State* lua) {
  ScenarioRun& run = ScenarioRun::of(lua);
  run.step(Choose{run.number_of(lua), name_at(lua, 2, "the choice"), values_from(lua, 3)});
  return 0;
}

int scenario_pick(lua_State* lua) {
  ScenarioRun::of(lua).step(picked_choice(lua));
  return 0;
}

int scenario_wait(lua_State* lua) {
  for (std::int64_t left = ticks_at(lua, 1); left > 0; --left) ScenarioRun::of(lua).step();
  return 0;
}

int scenario_step(lua_State* lua) {
  context_of(lua);
  for (std::int64_t left = lua_isnoneornil(lua, 1) ? 1 : integer_at(lua, 1, "the number of ticks");
       left > 0; --left)
    ScenarioRun::of(lua).step();
  return 0;
}

int scenario_wait_for(lua_State* lua) {
  if (!lua_isfunction(lua, 2)) refuse_value(lua, 2, "the condition", "a function");
  for (std::int64_t left = ticks_at(lua, 1);; --left) {
    lua_settop(lua, 2);
    lua_pushvalue(lua, 2);
    Sandbox::of(lua).call(0, 1);
    if (lua_toboolean(lua, -1) != 0) return 1;
    if (left == 0)
      fail("at tick ", world_of(lua).tick().count, ", the condition has not held within ",
           plain_text(lua, 1), " seconds");
    ScenarioRun::of(lua).step();
  }
}

int scenario_events(lua_State* lua) { return ScenarioRun::of(lua).events.push(lua); }

constexpr std::array<NativeEntry, 14> scenario_functions{{
    {"scenario", native<declare_scenario>},
    {"invariant", native<note_invariant>},
    {"join", native<scenario_join>},
    {"leave", native<scenario_leave>},
    {"input", native<scenario_input>},
    {"lag", native<scenario_lag>},
    {"choose", native<scenario_choose>},
    {"pick", native<scenario_pick>},
    {"screen", native<push_screen>},
    {"wait", native<scenario_wait>},
    {"wait_for", native<scenario_wait_for>},
    {"step", native<scenario_step>},
    {"events", native<scenario_events>},
    {"expect", native<expect_value>},
}};

ScenarioRun::ScenarioRun(MatchSetup setup, MatchHost host, const std::string& path,
                         const std::string& text)
    : match(std::move(setup), std::move(host)) {
  load_test_file(sandbox, path, text, scenario_functions, this);
}

/// Applies a scenario's options. `script` is the text of its file.
void set_up(const Scenario& scenario, std::string_view script, MatchSetup& setup, MatchHost& host) {
  Fields fields(scenario.options);
  if (const CopiedValue* seed = fields["seed"])
    setup.seed =
        static_cast<std::uint64_t>(seed->integer(0, std::numeric_limits<std::int64_t>::max()));
  if (const CopiedValue* settings = fields["settings"]) {
    for (const CopiedValue& setting : settings->fields())
      setup.settings[setting.key()] =
          setting.is() == CopiedValue::Is::text ? setting.text() : to_string(setting.value());
  }
  if (const CopiedValue* map = fields["map"];
      map != nullptr && map->text().find('\n') == std::string::npos) {
    setup.map = map->text();
  } else if (map != nullptr) {
    const std::string file = scenario.place.substr(0, scenario.place.rfind(':'));
    const std::size_t found = script.find(map->text());
    const std::string_view before = script.substr(0, found == std::string_view::npos ? 0 : found);
    const auto line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')) + 1;
    auto parsed = std::make_shared<const Map>(
        parse_text_map(map->text(), {.name = inline_map,
                                     .file = join_text(setup.source.folder, "/", file),
                                     .first_line = line,
                                     .indented = true}));
    setup.map = inline_map;
    setup.map_names.insert(
        std::lower_bound(setup.map_names.begin(), setup.map_names.end(), setup.map), setup.map);
    host.maps = [parsed, others = host.maps](const std::string& name) {
      return name == inline_map ? parsed : others(name);
    };
  }
  fields.finish();
}

void ScenarioRun::play(const std::string& name) {
  const auto scenario = std::ranges::find(scenarios, name, &Scenario::name);
  if (scenario == scenarios.end())
    fail("the file does not declare this scenario under the scenario's own seed and settings");
  step();
  sandbox.push_kept(scenario->function);
  sandbox.call(0, 0);
}

void ScenarioRun::step(std::optional<Command> command) {
  if (std::ssize(checksums) == ScenarioFile::max_ticks)
    throw ScriptOverrun(
        join_text("a scenario cannot run more than ", ScenarioFile::max_ticks, " ticks"));
  if (command) waiting.push_back(std::move(*command));
  if (recorder) {
    match.forget_last_save();
    recorder->before_step(waiting);
  }
  const Report& report = match.step(std::exchange(waiting, {}));
  if (recorder) recorder->after_step();
  sandbox.renew_allowance();
  checksums.push_back(report.checksum);
  events.add(report);
  if (!report.faults.empty()) fail(describe(report.faults.front(), match.world()));
}

}  // namespace

ScenarioFile::ScenarioFile(OpenedGame game, MatchHost host, std::string path, std::string text)
    : game_(std::move(game)),
      host_(std::move(host)),
      path_(std::move(path)),
      text_(std::move(text)) {
  host_.maps = game_.maps;
  MatchHost quiet = host_;
  quiet.print = nullptr;
  try {
    ScenarioRun run(game_.setup, quiet, path_, text_);
    scenarios_ = std::move(run.scenarios);
    has_invariants_ = run.has_invariants;
  } catch (const ScriptOverrun& overrun) {
    fail(overrun.what());
  }
  for (const Scenario& scenario : scenarios_) names_.push_back(printable(scenario.name));
}

std::pair<MatchSetup, MatchHost> ScenarioFile::prepare(const Scenario& scenario) const {
  std::pair prepared(game_.setup, host_);
  try {
    set_up(scenario, text_, prepared.first, prepared.second);
  } catch (const CopiedValueError& error) {
    fail(printable(game_.setup.source.folder), "/", scenario.place, ": ", error.what());
  }
  return prepared;
}

std::optional<std::string> ScenarioFile::run(std::size_t index, ScriptObserver* observer) const
    try {
  const Scenario& scenario = scenarios_.at(index);
  auto [setup, host] = prepare(scenario);
  host.script_observer = observer;
  std::array<std::vector<std::uint64_t>, 2> checksums;
  for (std::vector<std::uint64_t>& each : checksums) {
    ScenarioRun run(setup, host, path_, text_);
    run.play(scenario.name);
    each = std::move(run.checksums);
    host.print = nullptr;
    host.script_observer = nullptr;
  }
  if (checksums[0] == checksums[1]) return std::nullopt;
  const auto first = std::mismatch(checksums[0].begin(), checksums[0].end(), checksums[1].begin(),
                                   checksums[1].end())
                         .first;
  return two_runs_differ({first - checksums[0].begin() + 1});
} catch (const std::runtime_error& error) {
  return error.what();
}

replay::Bytes ScenarioFile::record(std::size_t index) const {
  const Scenario& scenario = scenarios_.at(index);
  auto [setup, host] = prepare(scenario);
  host.print = nullptr;
  ScenarioRun run(setup, host, path_, text_);
  run.recorder.emplace(run.match, scenario.name);
  std::string failure;
  try {
    run.play(scenario.name);
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  run.match.forget_last_save();
  return run.recorder->finish(failure);
}

std::vector<std::string> scenario_api_names() {
  std::vector<std::string> names;
  names.reserve(scenario_functions.size());
  for (const NativeEntry& entry : scenario_functions) names.emplace_back(entry.name);
  return names;
}

}  // namespace sametick
