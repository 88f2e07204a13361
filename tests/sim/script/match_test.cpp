#include "tests/sim/script/script_rig.hpp"

namespace sametick::testing {
namespace {

constexpr const char* imp_kind =
    R"( game.kind("imp", { body = {}, states = { hp = 10, bag = { of = "name", max_length = 2 } }, actions = { hurt = print } }))";

TEST(ScriptErrors, AreToldWithFileLineTickAndEntityAndTheMatchGoesOn) {
  ScriptRig rig(R"(game.kind("imp", { states = { hp = 10 }, think = function(self)
    self.hp = self.hp - 1
    self.hitpoints = 0
    self.hp = 99
  end }))",
                "i\nlegend\ni = imp");
  Match match = rig.start();
  match.step();
  const Report& report = match.step();
  ASSERT_EQ(report.faults.size(), 1U);
  EXPECT_EQ(
      describe(report.faults[0], match.world()),
      R"(tick 2: imp 2: demo/game.lua:3: kind "imp" has no state "hitpoints" (did you mean "hp"?))");
  match.step();
  EXPECT_EQ(match.world().get({2}, "hp"), Value(8));
}

TEST(ScriptErrors, AStateThatHasBeenUsedBeforeIsCheckedAsAtFirst) {
  ScriptRig rig(R"(
    game.kind("imp", { states = { hp = { default = 1, max = 9 } } })
    game.kind("cloud", { states = { hp = 0.5 } })
    game.kind("door", { states = { hp = true } })
    game.kind("rock", {})
    local gone
    local function refused(cause, access)
      local ok, message = pcall(access)
      assert(not ok and message:find(cause, 1, true), message or cause)
    end
    game.match { states = { rounds = 0 }, think = function()
      local place = vec(0.5, 0.5)
      local imp, cloud = world.spawn("imp", place), world.spawn("cloud", place)
      local door, rock = world.spawn("door", place), world.spawn("rock", place)
      imp.hp, cloud.hp = imp.hp + 1, 3
      assert(math.type(imp.hp) == "integer" and math.type(cloud.hp) == "float")
      refused("above the maximum", function() imp.hp = 10 end)
      refused('of kind "door"', function() door.hp = 1 end)
      refused('has no state "hp"', function() return rock.hp end)
      refused('has no state "hp"', function() rock.hp = 1 end)
      assert(imp.hp == 2 and cloud.hp == 3 and door.hp == true)
      if gone then
        refused("no longer exists", function() return gone.hp end)
        refused("no longer exists", function() gone.hp = 1 end)
      end
      gone = imp
      imp:destroy()
      match.rounds = match.rounds + 1
    end })");
  Match match = rig.start();
  for (int tick = 0; tick < 4; ++tick) {
    const Report& report = match.step();
    for (const Fault& fault : report.faults) ADD_FAILURE() << describe(fault, match.world());
  }
  EXPECT_GE(match.world().get(match.world().match(), "rounds").integer(), 3);
}

TEST(ScriptErrors, EachMisuseNamesItsCause) {
  const std::vector<std::pair<const char*, const char*>> misuses{
      {"world.spawn('ipm')", R"(there is no kind "ipm" (did you mean "imp"?))"},
      {"world.spawn('imp', vec(9, 9))", "outside the map"},
      {"world.spawn('imp', { 1, 1 })", "the position must be a vec or an entity, not a table"},
      {"imp.hp = 1.5", "expected a whole number, got 1.5"},
      {"imp.hp = print", "a function cannot be stored"},
      {"imp.bag = { a = 1 }", "expected a list, got {a = 1}"},
      {"imp.bag = { 'a', 'b', 'c' }", "longer than the limit of 2"},
      {"imp.bag[2] = 'a'", "a list cannot have a gap"},
      {"imp.position.x = 3", "a vec cannot be changed"},
      {"imp.kind = 'x'", R"("kind" cannot be set)"},
      {"imp.velocity = 5", "velocity: the new value must be a vec, not 5"},
      {"imp.look.colour = 'red'", R"((did you mean "color"?))"},
      {"imp.look.animation = 'run'", R"(has no animation "run")"},
      {"print(imp.postion)", R"((did you mean "position"?))"},
      {"print(imp.name)", R"(only a player has "name")"},
      {"imp.destroy()", "called with a colon"},
      {"imp:send('hrut')", R"(no kind has the action "hrut" (did you mean "hurt"?))"},
      {"imp:send_in(-1, 'hurt')", "a duration must be from 0"},
      {"imp:set_thinker('flee')", R"(there is no thinker "flee")"},
      {"imp:held('fire')", R"(no button "fire")"},
      {"imp.team = 'red'", R"(there is no team "red")"},
      {"world.near(imp, 3, { knid = 'imp' })", R"((did you mean "kind"?))"},
      {"world.emit('boom')", R"(declares no event "boom")"},
      {"world.set_tile(imp, 'wlal')", R"((did you mean "wall"?))"},
      {"world.random(6)", "the name of the stream must be a string"},
      {"world.tick = 0", "cannot be set"},
      {"game.kind('late', {})", "not while it runs"},
      {"match:destroy()", "cannot be destroyed"},
  };
  for (const auto& [code, cause] : misuses) {
    const std::string outcome =
        outcome_of(std::string("local imp = world.spawn('imp', vec(1.5, 1.5)); ") + code, imp_kind);
    EXPECT_TRUE(holds(outcome, "fault: demo/game.lua:1: ")) << code;
    EXPECT_TRUE(holds(outcome, cause)) << code;
  }
}

TEST(ScriptErrors, ASpawnWithABadFieldLeavesNoEntity) {
  EXPECT_EQ(outcome_of("pcall(world.spawn, 'imp', nil, { hp = 'x' }) print(world.count('imp'))",
                       imp_kind),
            "0");
}

TEST(Match, AScriptCanNameTheHostsFunctions) {
  ScriptRig rig("game.match { states = { n = 0 }, think = 'count' }");
  rig.host.functions["count"] = [](World& world, const Call& call) {
    world.set(call.self, "n", world.get(call.self, "n").integer() + 1);
  };
  rig.host.functions["unused"] = [](World& /*world*/, const Call& /*call*/) {};
  Match match = rig.start();
  match.step();
  match.step();
  EXPECT_EQ(match.world().get(match.world().match(), "n"), Value(2));
  EXPECT_EQ(match.host_functions(), std::vector<std::string>{"count"});
}

TEST(Match, ItTellsWhichMapsAStepHasLoaded) {
  ScriptRig rig("");
  Match match = rig.start();
  EXPECT_EQ((match.step(), match.maps_just_loaded().size()), 1U);
  EXPECT_EQ((match.step(), match.maps_just_loaded().size()), 0U);
  EXPECT_TRUE(
      holds(match.step(std::vector<Command>{Operate{"change_map", {"smal"}}}).faults.at(0).message,
            R"((did you mean "small"?))"));
  EXPECT_TRUE(match.step(std::vector<Command>{Operate{"change_map", {"small"}}}).new_map);
  EXPECT_EQ(match.world().get(match.world().match(), "round"), Value(2));
}

TEST(Match, AMisnamedNextMapDoesNotStallIt) {
  ScriptRig rig(in_first_round(
      "if match.round == 1 then match.next_map = 'nowhere' world.end_round { pause = 0 } end"));
  Match match = rig.start();
  std::size_t faults = 0;
  for (int tick = 0; tick < 40; ++tick) faults += match.step().faults.size();
  EXPECT_EQ(faults, 1U);
  EXPECT_EQ(match.world().get(match.world().match(), "round"), Value(2));
}

TEST(Placement, ALegendIsHeldToTheGame) {
  ScriptRig rig(
      std::string("game.team('red')") + imp_kind,
      "abcde\nlegend\na = ipm\nb = imp hq=3\nc = imp hp=much\nd = imp on lava\ne = imp team=rde");
  EXPECT_EQ(rig.start().check_maps().problems,
            (std::vector<std::string>{
                R"(small.txt:3: the game has no tile or kind "ipm" (did you mean "imp"?))",
                R"(small.txt:4: hq: kind "imp" has no such state (did you mean "hp"?))",
                R"(small.txt:5: hp: expected a whole number, got "much")",
                R"(small.txt:6: the game has no tile "lava")",
                R"(small.txt:7: team: the game has no team "rde" (did you mean "red"?))"}));
}

TEST(Placement, ObjectsSpawnTheirKindAndTheOthersGetOneWarning) {
  ScriptRig rig(imp_kind);
  rig.map.objects = {{"tree", {1, 1}, {}, "a.tmx:5"},
                     {"imp", {2.25_fx, 1.5_fx}, {{"hp", std::int64_t{3}}}, "a.tmx:6"},
                     {"", {1, 1}, {}, "a.tmx:7"},
                     {"imp", {-1, 1}, {}, "a.tmx:8"}};
  Match match = rig.start();
  EXPECT_EQ(match.check_maps().warnings,
            std::vector<std::string>{
                R"(a.tmx:5: 3 objects are left out: no class, no kind "tree", outside the map)"});
  match.step();
  const std::vector<EntityId> imps = match.world().entities("imp");
  ASSERT_EQ(imps.size(), 1U);
  EXPECT_EQ(match.world().position(imps[0]), (Vec{2.25_fx, 1.5_fx}));
  EXPECT_EQ(match.world().get(imps[0], "hp"), Value(3));
}

TEST(Placement, WithNoSpawnPointPlayersStartOnFreeFloor) {
  ScriptRig rig(std::string("game.player { on_round = function(p) p:spawn('imp') end }") +
                imp_kind);
  Match match = rig.start();
  match.step(
      std::vector<Command>{Join{PlayerNumber{0}}, Join{PlayerNumber{1}}, Join{PlayerNumber{2}}});
  std::vector<int> columns;
  for (const EntityId imp : match.world().entities("imp"))
    columns.push_back(match.world().position(imp).x.floor());
  std::sort(columns.begin(), columns.end());
  EXPECT_EQ(columns, (std::vector{1, 2, 3}));
}

}  // namespace
}  // namespace sametick::testing
