#include "tests/sim/script/script_rig.hpp"

namespace sametick::testing {
namespace {

TEST(Declarations, EveryProblemIsToldWithItsFileItsLineAndTheNearestName) {
  EXPECT_EQ(
      ScriptRig(R"(game.kind("imp", {
  look = { glyph = "i" },
  body = {
    raduis = 1,
  },
})
game.kind("boss", { extends = "ipm" })
game.tile("lava", { color = "ornage" })
game.player { states = { score = 0 } }
game.hud {
  { text = "{player.score}" },
  { text = "{player.scroe}" },
})")
          .problems(),
      R"x(demo/game.lua:8: tile "lava": color: "ornage" is neither "#rrggbb" nor the name of a colour (did you mean "orange"?)
demo/game.lua:4: kind "imp": body.raduis: there is no such field (did you mean "radius"?)
demo/game.lua:7: kind "boss": extends: there is no kind "ipm" (did you mean "imp"?)
demo/game.lua:12: game.hud[2].text: a player has no state "scroe" (did you mean "score"?))x");
}

TEST(Declarations, EachMistakeNamesItsCause) {
  const std::vector<std::pair<const char*, const char*>> mistakes{
      {"game.kidn('x', {})", R"(game has no "kidn" (did you mean "kind"?))"},
      {"game.kind('x', {", "demo/game.lua:2: "},
      {"game.kind('x', {}) game.kind('x', {})", R"(kind "x" is already declared, at game.lua:1)"},
      {"game.kind('a', { extends = 'b' }) game.kind('b', { extends = 'a' })", "in a circle"},
      {"game.kind('match', {})", "the engine uses this name"},
      {"game.kind(('x'):rep(40), {})", "longer than the limit of 31 bytes"},
      {"game.kind('x', { states = { position = 1 } })",
       "states.position: the engine uses this name"},
      {"game.player { states = { name = '' } }", "states.name: the engine uses this name"},
      {"game.match { states = { round = 1 } }", "states.round: the engine uses this name"},
      {"game.kind('x', { states = { bag = {} } })", "it needs a `default` or a `type`"},
      {"game.kind('x', { states = { hp = { default = 5, max = 3 } } })",
       "5 is above the maximum of 3"},
      {"game.kind('x', { states = { hp = { default = 5, audience = 'onwer' } } })",
       R"((did you mean "owner"?))"},
      {"game.kind('x', { body = { radius = 99 } })", "radius must be from"},
      {"game.kind('x', { body = { type = 'soft' } })",
       R"(expected "solid", "static" or "trigger", got "soft")"},
      {"\ngame.kind('x', { body = { touches = 'shots' } })",
       R"(demo/game.lua:2: kind "x": no kind is on the layer "shots")"},
      {"game.kind('x', { look = { glyph = 'abc' } })", "must have 1 to 2 characters"},
      {"game.kind('x', { look = { glyph = '\\27' } })", "cannot be shown"},
      {"game.kind('x', { look = { glyph = { 'a', 'b', 'c' } } })", "1, 2, 4 or 8 facings"},
      {"game.kind('x', { think = 'wander' })", R"(no C++ function "wander")"},
      {"local t = {} t.body = t game.kind('x', t)", "too deep"},
      {"game.button('fire', { keys = 'spacebar' })", R"(got "spacebar")"},
      {"for i = 1, 17 do game.button('b' .. i, { keys = 'x' }) end", "at most 16 buttons"},
      {"game.hud { { countdown = 'match.round' } }", "expected a timer"},
      {"game.hud { { bar = 'match.map' } }", "expected a state that is a number"},
      {"game.hud { { text = '{score}' } }", R"(must start with "match.")"},
      {"game.menu('m', { entries = { { label = 'x', choice = 'buy' } } })",
       R"(there is no choice "buy")"},
      {"game.choice('buy', { run = print }) game.menu('m', { entries = { { label = 'x', choice = "
       "'buy', arguments = 1 } } })",
       "it takes 0 arguments"},
      {"world.spawn('spawn')", "there is no world while the game is loading"},
  };
  for (const auto& [script, cause] : mistakes)
    EXPECT_TRUE(holds(ScriptRig(script).problems(), cause)) << script;
}

TEST(Declarations, AGameMustStateAnApiVersionThatThisProgramHas) {
  ScriptRig rig("");
  rig.setup.source.scripts["game.lua"] = "";
  EXPECT_TRUE(holds(rig.problems(), "game.about { api = 1 }"));
  rig.setup.source.scripts["game.lua"] = "game.about { api = 2 }";
  EXPECT_TRUE(holds(rig.problems(), "needs a newer Sametick"));
}

TEST(Declarations, TheirOrderAndTheirLooksChangeNoChecksum) {
  const auto checksum = [](const std::vector<std::string>& parts) {
    std::string script;
    for (const std::string& part : parts) script += part + "\n";
    ScriptRig rig(script);
    Match match = rig.start();
    const Report& report =
        match.step(std::vector<Command>{Join{.name = "Ann"}, SetInput{.input = {.buttons = 1}}});
    EXPECT_TRUE(report.faults.empty());
    return match.step().checksum;
  };
  std::vector<std::string> parts{"game.team('red') game.button('a', { keys = 'a' })",
                                 "game.team('blue') game.button('b', { keys = 'b' })",
                                 R"(game.kind('base', { body = {}, states = { hp = 1 }, think =
                                      function(self) if self:held('a') then self.hp = 2 end end }))",
                                 "game.kind('child', { extends = 'base' })",
                                 "game.player { on_round = function(p) p:spawn('child') end }"};
  const std::uint64_t first = checksum(parts);
  std::reverse(parts.begin(), parts.end());
  parts.emplace_back(
      "game.kind('unused', { body = { layer = 'aaa' } }) game.tile('aaa', {}) game.tile('wall', { "
      "color = 'red' })");
  EXPECT_EQ(checksum(parts), first);
}

TEST(Declarations, RecordedButtonsKeepTheirBits) {
  ScriptRig rig("game.button('alt', { keys = 'a' }) game.button('fire', { keys = 'f' })");
  EXPECT_EQ(rig.start().setup().buttons, (std::vector<std::string>{"alt", "fire"}));
  rig.setup.buttons = {"fire", "gone"};
  const Match match = rig.start();
  EXPECT_EQ(match.setup().buttons, (std::vector<std::string>{"fire", "gone", "alt"}));
  EXPECT_TRUE(match.presentation().buttons[1].name.empty());
}

TEST(Declarations, AStateThatOneKindHidesCanBeShownOfAnother) {
  EXPECT_EQ(ScriptRig(R"(game.kind('a', { states = { n = { default = 1, audience = 'nobody' } } })
                         game.kind('b', { states = { n = 1 } }) game.hud { { bar = 'entity.n' } })")
                .problems(),
            "");
}

constexpr const char* settings_script = R"(local s = game.settings {
  limit = { default = 15, min = 1 }, pace = 0.5, teams = false, mode = { default = "easy", one_of = { "easy", "hard" } } }
  print(s.limit, s.pace, s.teams, s.mode))";

TEST(Settings, AHostOverridesThemWithText) {
  ScriptRig rig(settings_script);
  rig.start();
  rig.setup.settings = {{"limit", "20"}, {"pace", "2"}, {"teams", "yes"}, {"mode", "hard"}};
  rig.start();
  EXPECT_EQ(rig.printed, (std::vector<std::string>{"demo/game.lua:3: 15 0.5 false easy",
                                                   "demo/game.lua:3: 20 2.0 true hard"}));
}

TEST(Settings, ABadOverrideNamesItsCause) {
  const auto problem = [](const char* name, const char* value) {
    ScriptRig rig(settings_script);
    rig.setup.settings = {{name, value}};
    return rig.problems();
  };
  EXPECT_TRUE(holds(problem("limt", "1"), R"(no setting "limt" (did you mean "limit"?))"));
  EXPECT_TRUE(holds(problem("limit", "2.5"),
                    R"(the setting limit cannot be "2.5": expected a whole number)"));
  EXPECT_TRUE(holds(problem("limit", "0"), "the least is 1"));
  EXPECT_TRUE(holds(problem("pace", "fast"), "expected a number"));
  EXPECT_TRUE(holds(problem("teams", "maybe"), "expected true or false"));
  EXPECT_TRUE(holds(problem("mode", "wild"), R"(expected "easy" or "hard")"));
}

}  // namespace
}  // namespace sametick::testing
