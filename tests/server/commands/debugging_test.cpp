// Tests that can be trusted, and the commands that explain a match.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "tests/server/commands/duel_folder.hpp"
#include "tests/support/served.hpp"

namespace sametick::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Debugging : public ::testing::Test {
 protected:
  /// Gives all that the command has written.
  static std::string run(int status, Words words) {
    const Exited exited = run_server_program(std::move(words));
    EXPECT_EQ(exited.status, status) << exited.out << exited.err;
    return exited.out + exited.err;
  }
  static nlohmann::json json_of_run(Words words) {
    words.emplace_back("--json");
    return nlohmann::json::parse(run_server_program(std::move(words)).out);
  }
  void write_game(const std::string& script, std::string_view map = "#@....#\n") const {
    scratch.write("g/game.lua", "game.about { api = 1 }\n" + script);
    scratch.write("g/maps/m.txt", map);
  }
  void simulate(int status, const char* bots = "0") const {
    run(status, {"simulate", "--game", game, "--bots", bots, "--ticks", "100", "--record", file});
  }
  std::string test(int status, Words flags = {}) const {
    flags.insert(flags.begin(), {"test", game, "--out", out});
    return run(status, flags);
  }

  ScratchFolder scratch;
  std::string game = scratch.path() / "g";
  std::string file = scratch.path() / "m.tick";
  std::string out = scratch.path() / "out";
};

TEST_F(Debugging, TheRecordingOfAHaltFailsUntilTheLoopIsMended) {
  const std::string loop = "local function spin()\nwhile true do end end\n";
  write_game(loop + "game.match { think = function() if world.tick == 50 then spin() end end }");
  simulate(1);
  EXPECT_THAT(run(1, {"replay", "verify", file}),
              ContainsRegex("tick 50.*still halts.*The work went to spin \\(game.lua:3\\) 100%"));
  run(0, {"replay", "add", file, game, "--from", "40"});
  EXPECT_THAT(test(1, {"--update"}), HasSubstr("tick 50: "));

  write_game(loop + "game.match { think = function() end }");
  test(0);
  run(0, {"replay", "verify", file, "--game", game});
  test(0, {"--update"});
  EXPECT_EQ(json_of_run({"replay", "info", game + "/tests/m.tick"})["last_tick"], 50);
}

TEST_F(Debugging, ATestFromTheMiddleOfAMatchSeesEditsToKindsAndMaps) {
  const auto script = [](const char* speed, const char* hp) {
    return std::string("game.kind('w', { body = {}, states = { hp = ") + hp +
           " }, controller = { top_speed = " + speed + R"( },
      think = function(self) self.move = vec(1, 0) end })
      game.kind("coin", {})
      game.match { on_round = function()
        world.spawn("w", vec(1.5, 0.5))
        world.set_tile(vec(5, 0), "wall")
      end })";
  };
  const std::string legend = "\n\nlegend\nc = coin\n";
  write_game(script("1", "5"), "#@.c..#" + legend);
  simulate(0);
  run(0, {"replay", "add", file, game, "--from", "10"});
  test(0);
  for (const auto& [text, map, difference] : {
           std::tuple(script("3", "5"), "#@.c..#", "controller.top_speed is 3, was 1"),
           std::tuple(script("1", "6"), "#@.c..#", "hp is 6, was 5"),
           std::tuple(script("1", "5"), "#@.c#.#", "tile(4, 0) is wall, was floor"),
           std::tuple(script("1", "5"), "#@cc..#", "exists is true, was false"),
           std::tuple(script("1", "5"), "#@....#", "coin 3: status.life"),
       }) {
    write_game(text, map + legend);
    EXPECT_THAT(test(1), HasSubstr(difference));
  }
  test(0, {"--update"});
  test(0);
}

TEST_F(Debugging, ChosenFieldsAreNotUpsetByAnEntityThatShiftsTheIds) {
  const auto script = [](const char* smoke, const char* victim) {
    return std::string(R"(game.kind("smoke", {})
      game.kind("imp", { states = { hp = 5 } })
      local imps = {}
      game.match { think = function()
        )") +
           smoke + R"(
        if world.tick % 10 == 0 then imps[#imps + 1] = world.spawn("imp") end
        if world.tick == 50 then imps[)" +
           victim + "].hp = 1 end end }";
  };
  write_game(script("", "2"));
  simulate(0);
  run(0, {"replay", "add", file, game});
  scratch.write("g/tests/m.expect.lua", "compare { fields = 'hp' }");
  const char* smoke =
      "world.spawn('smoke') if world.tick % 7 == 0 then world.all('smoke')[1]:destroy() end";
  write_game(script(smoke, "2"));
  test(0);
  write_game(script(smoke, "3"));
  EXPECT_THAT(test(1), ContainsRegex("hp is 5, was 1.*As recorded:\n *tick 50: imp 4: hp 5 -> 1"));
}

TEST_F(Debugging, ADifferenceNamesPlayersAndGivesTimersInSeconds) {
  write_game("game.player { on_join = function(p) p:start_timer('respawn', 2) end }");
  simulate(0, "1");
  write_game("game.player { on_join = function(p) p:start_timer('respawn', 1.5) end }");
  EXPECT_THAT(run(1, {"replay", "verify", file, "--game", game}),
              HasSubstr("tick 1: player Bot 1: timer.respawn is due in 1.5 s, was due in 2 s\n"));
}

TEST_F(Debugging, AScriptErrorSaysWhoCalled) {
  scratch.write("g/util.lua", "return { hp = function(e) return e.hp end }");
  write_game(R"(local util = require "util"
    local function look() local hp = util.hp(nil) end
    game.match { on_round = function() look() end })");
  EXPECT_THAT(run(1, {"check", game}),
              ContainsRegex("util.lua:1: .* \\(called from game.lua:3, from game.lua:4\\)\n"));
}

TEST_F(Debugging, AFailedScenarioLeavesARecordingWithWhatItDidToTheWorld) {
  write_game(R"(local calls = 0
    game.kind("imp", { states = { hp = 5 }, think = function(self)
      calls = calls + 1
      self.hp = self.hp - calls
    end })
    return { reset = function() calls = 0 end })");
  scratch.write("g/tests/a.lua", R"(scenario("an imp/lasts", function()
      local imp = world.spawn("imp", vec(2, 0.5))
      step(2)
      imp.hp = 50
      step(1)
      expect(imp.hp, 0)
    end))");
  EXPECT_THAT(test(1), HasSubstr("To see it: sametick watch " + out + "/a-an-imp-lasts-"));
  const std::string left = std::filesystem::directory_iterator(out)->path();
  run(0, {"replay", "verify", left});
  EXPECT_THAT(
      run(0, {"replay", "trace", left, "--field", "hp", "--from", "3"}),
      ContainsRegex("hp 4 -> 2 at game.lua:5.*\n.*hp 2 -> 50, by the scenario\n.*50 -> 47"));
  EXPECT_THAT(run(2, {"replay", "add", left, game}), HasSubstr("can only be watched and read"));
}

TEST_F(Debugging, TraceFollowsOneFieldOfOneRecord) {
  scratch.write("bag/maps/m.txt", "...");
  scratch.write("bag/game.lua", R"(game.about { api = 1 }
    game.match { states = { bag = { of = { fields = { price = 0, uses = 0 } } } },
      on_round = function() match.bag = { {}, {} } end,
      think = function() match.bag[world.tick % 2 + 1] = { price = world.tick, uses = world.tick } end })");
  const std::string bag = scratch.path() / "bag.tick";
  run(0, {"simulate", "--game", scratch.path() / "bag", "--ticks", "6", "--record", bag});
  const nlohmann::json changes =
      json_of_run({"replay", "trace", bag, "--field", "bag[2].price", "--from", "4"})["changes"];
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(std::tie(changes[0]["field"], changes[0]["old"], changes[0]["new"]),
            std::tuple("bag[2].price", 3, 5));
  EXPECT_THAT(run(2, {"replay", "trace", bag, "--field", "bag[2].prcie"}),
              HasSubstr("did you mean \"price\""));
}

TEST_F(Debugging, TraceGivesJsonAndNamesTheNearestValidInput) {
  const std::string duel = write_duel_recording(scratch, "duel.tick", 100);
  const nlohmann::json change =
      json_of_run({"replay", "trace", duel, "--field", "imp.hp", "--from", "41"})["changes"].at(0);
  EXPECT_EQ(std::tie(change["tick"], change["kind"], change["field"], change["old"], change["new"],
                     change["file"], change["line"]),
            std::tuple(80, "imp", "hp", 12, 9, "game.lua", 13));
  const std::string imp = change["entity"].dump();
  for (const auto& [flags, words] : std::vector<std::pair<Words, std::string>>{
           {{"--field", "scroe"}, "did you mean \"score\""},
           {{"--entity", imp, "--field", "score"}, "the kind \"imp\" has no field \"score\""},
           {{"--entity", imp + ".9"}, "the nearest is imp " + imp},
           {{"--entity", "anne"}, "did you mean \"ann\""},
           {{"--to", "101"}, "it runs from 0 to 100"}}) {
    Words all{"replay", "trace", duel};
    all.insert(all.end(), flags.begin(), flags.end());
    EXPECT_THAT(run(2, all), HasSubstr(words));
  }
}

TEST_F(Debugging, ProfileChargesAQueryToItsLineAndWritesFoldedStacks) {
  write_game(R"(game.kind("dot", {})
    game.match {
      on_round = function() for _ = 1, 5000 do world.spawn("dot", vec(2, 0.5)) end end,
      think = function()
        world.nearest(vec(2, 0.5), 3)
      end })");
  simulate(0);
  const std::string folded = scratch.path() / "stacks";
  const nlohmann::json profile =
      json_of_run({"replay", "profile", file, "--from", "5", "--folded", folded});
  EXPECT_EQ(profile["functions"][0]["name"], "think");
  EXPECT_EQ(profile["functions"][0]["calls"], 96);
  EXPECT_EQ(profile["lines"][0]["line"], 6);
  EXPECT_THAT(file_bytes(folded), ContainsRegex("\nthink;think game.lua:5;nearest [0-9]+\n"));
  EXPECT_THAT(run(0, {"replay", "profile", file, "--folded", folded}), HasSubstr("slowest tick"));
}

TEST_F(Debugging, CoverageIsLcovAndListsTheFunctionsThatNoTestReaches) {
  write_game(R"(game.player {
      on_join = function(player)
        if player.bot then
          print("a bot")
        end
      end,
      on_leave = function() print("gone") end })");
  scratch.write("g/tests/a.lua", "scenario('two join', function() join('a') join('b') end)");
  const std::string lcov = scratch.path() / "lcov.info";
  EXPECT_THAT(test(0, {"--coverage", lcov}),
              HasSubstr("no test reaches:\n  game.lua:8: on_leave\n"));
  const std::string text = file_bytes(lcov);
  for (const char* line :
       {"/g/game.lua\n", "FNDA:2,on_join@3\n", "FNF:2\nFNH:1\n", "DA:4,2\nDA:5,0\n"})
    EXPECT_THAT(text, HasSubstr(line));
  EXPECT_THAT(text, Not(HasSubstr("tests/")));
}

TEST_F(Debugging, ExploreRepeatsItselfAndItsFindingBecomesAFailingTest) {
  copy(source_path("tests/sim/testing/planted/exchange"), game,
       std::filesystem::copy_options::recursive);
  run(0, {"check", game, "--seconds", "600"});
  const Words explore{"explore", game, "--ticks", "600000", "--out", out};
  const nlohmann::json found = json_of_run(explore);
  Words on_three = explore;
  on_three.insert(on_three.end(), {"--jobs", "3"});
  EXPECT_EQ(json_of_run(on_three), found);
  ASSERT_EQ(found["findings"].size(), 1U);
  run(0, {"replay", "add", found["findings"][0]["recording"], game});
  EXPECT_THAT(test(1, {"--update"}), HasSubstr("gold is neither made nor lost\" does not hold"));
}

/// Runs the page's `sh` blocks, and finds each line of the `text` blocks in what they print.
TEST(DebuggingPage, ItsCommandsLeadFromTheReportToARegressionTest) {
  std::istringstream page(file_bytes(source_path("docs/debugging.md")));
  const ScratchFolder scratch;
  std::string script = "cd '" + scratch.path().string() + "'\nPATH='" +
                       program_path("sametick").parent_path().string() + "':$PATH\nexec 2>&1\n";
  std::vector<std::string> shown;
  std::string fence;
  for (std::string line; std::getline(page, line) && line != "## Reference";) {
    if (line.starts_with("```")) {
      fence = line.substr(3);
    } else if (fence == "sh") {
      script += line + "\n";
    } else if (fence == "text") {
      shown.push_back(line);
    }
  }
  const std::string printed = Child("/bin/sh", {"-c", script}).wait().out;
  ASSERT_GT(shown.size(), 5U);
  std::size_t at = 0;
  for (const std::string& line : shown) {
    at = printed.find(line + "\n", at);
    ASSERT_NE(at, std::string::npos) << line << "\nis not in:\n" << printed;
  }
}

}  // namespace
}  // namespace sametick::testing
