#include "sim/testing/explorer/explorer.hpp"

#include <gmock/gmock.h>

#include "sim/content/game_folder.hpp"
#include "sim/replay/verify.hpp"
#include "sim/testing/explorer/shrink.hpp"
#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

using explorer::Explorer;
using explorer::Finding;
using explorer::Play;
using ::testing::HasSubstr;

explorer::Subject subject_in(const std::filesystem::path& folder, const Functions& functions = {}) {
  const OpenedGame game = open_game({.folder = folder});
  explorer::Subject subject{[game, functions](ScriptObserver* observer) {
    return Match(game.setup,
                 {.maps = game.maps, .functions = functions, .script_observer = observer});
  }};
  const GameFolder files(folder);
  for (const std::string& file : files.test_files())
    subject.invariants.push_back({file, files.test_text(file)});
  return subject;
}

explorer::Subject planted(const std::string& name) {
  return subject_in(source_path("tests/sim/testing/planted") / name);
}

/// Deals the items out to the lanes, last first, as no threads would.
Explorer explorer_of(explorer::Subject subject, std::size_t lanes = 1) {
  return {std::move(subject), 0, lanes, [lanes](std::size_t items, const auto& work) {
            for (std::size_t item = items; item-- > 0;) work(item, item % lanes);
          }};
}

std::vector<Finding> first_findings(Explorer explorer, std::int64_t most_ticks) {
  while (explorer.problems() == 0 && explorer.ticks() < most_ticks) explorer.run_round();
  return explorer.shrink_findings();
}

struct Planted {
  const char* game;
  /// What the shrunk finding may take.
  std::int64_t most_ticks;
  std::size_t most_commands;
  /// It takes millions of ticks to find.
  bool is_deep = false;
};

class PlantedBug : public ::testing::TestWithParam<Planted> {};

TEST_P(PlantedBug, IsFoundShrunkAndRecorded) {
#ifdef __SANITIZE_ADDRESS__
  if (GetParam().is_deep)
    GTEST_SKIP() << "this would take minutes here, and the plain build runs it";
#endif
  const std::vector<Finding> findings =
      first_findings(explorer_of(planted(GetParam().game)), 10'000'000);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].message, HasSubstr("planted"));
  EXPECT_LE(findings[0].ticks, GetParam().most_ticks);
  EXPECT_LE(findings[0].commands, GetParam().most_commands);

  const replay::Recording recording(replay::memory_source(findings[0].recording));
  const bool halts = recording.outline().failure.has_value();
  EXPECT_EQ(recording.outline().ticks() + (halts ? 1 : 0), findings[0].ticks);
  EXPECT_EQ(replay::verify(recording).ok(), !halts);
}

// The way through the maze is 630 cells, which take 3,150 ticks. The sequence needs 600, and the
// pause after the third round begins at 3,721.
INSTANTIATE_TEST_SUITE_P(Explorer, PlantedBug,
                         ::testing::Values(Planted{"maze", 6000, 900, true},
                                           Planted{"sequence", 650, 21, true},
                                           Planted{"exchange", 20, 16},
                                           Planted{"combo", 20, 10, true},
                                           Planted{"rounds", 3721, 8}, Planted{"overflow", 2, 2}),
                         [](const auto& each) { return each.param.game; });

TEST(Explorer, GivesTheSameOnAnyNumberOfLanes) {
  const std::vector<Finding> one = first_findings(explorer_of(planted("exchange")), 2'000'000);
  const std::vector<Finding> three = first_findings(explorer_of(planted("exchange"), 3), 2'000'000);
  ASSERT_EQ(one.size(), 1U);
  ASSERT_EQ(three.size(), 1U);
  EXPECT_EQ(one[0].recording, three[0].recording);
}

class SmallGame : public ::testing::Test {
 protected:
  explorer::Subject game(std::string_view script, const Functions& functions = {}) const {
    scratch.write("maps/room.txt", "#@.#\n");
    scratch.write("game.lua", "game.about { api = 1 }\n" + std::string(script));
    return subject_in(scratch.path(), functions);
  }

  ScratchFolder scratch;
};

TEST_F(SmallGame, ProgressInALocalGuidesTheSearch) {
  const auto findings = first_findings(explorer_of(game(R"(
    local code, step = { 5, 2, 7, 7, 1, 8, 3, 6, 4, 2 }, 0
    game.choice("dial", {
      arguments = { { name = "digit", type = "integer", min = 0, max = 9 } },
      run = function(_, digit) step = assert(step < #code) and digit == code[step + 1] and step + 1 or 0 end,
    }))")),
                                       3'000'000);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].commands, 12U);
}

TEST_F(SmallGame, AnOverrunIsRecordedWithItsFatalTick) {
  const auto findings = first_findings(
      explorer_of(game(
          "game.player { on_leave = function() local s = 'x' while true do s = s .. s end end }")),
      1'000'000);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].message, HasSubstr("game.lua:2: a string is longer"));
  const replay::Recording recording(replay::memory_source(findings[0].recording));
  EXPECT_THAT(recording.outline().fatal_commands,
              ::testing::Contains(::testing::VariantWith<Leave>(::testing::_)));
}

TEST_F(SmallGame, AFunctionThatKeepsStateOutsideTheWorldIsFound) {
  const auto calls = std::make_shared<std::int64_t>();
  const Functions functions{{"count", [calls](World& world, const Call& call) {
                               world.set(call.self, "calls", ++*calls);
                             }}};
  const auto findings = first_findings(
      explorer_of(game("game.match { states = { calls = 0 }, think = 'count' }", functions)),
      100'000);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].message, HasSubstr("after a save and a load"));
}

TEST_F(SmallGame, ASoundGameHasNoFindingAndTellsWhatWasNotReached) {
  Explorer explorer = explorer_of(game(R"(local function unused() end
    game.player { on_join = function(player) if player.name == "" then unused() end end })"));
  while (explorer.ticks() < 20'000) explorer.run_round();
  EXPECT_EQ(explorer.problems(), 0U);
  EXPECT_THAT(explorer.coverage().functions_not_run(),
              ::testing::ElementsAre("game.lua:2: unused"));
}

TEST_F(SmallGame, AnInvariantMayNotChangeTheWorld) {
  scratch.write("tests/bad.lua", "invariant('meddles', function() match.n = match.n + 1 end)");
  Explorer explorer = explorer_of(game("game.match { states = { n = 0 } }"));
  EXPECT_THAT([&] { explorer.run_round(); },
              ::testing::ThrowsMessage<Error>(HasSubstr("\"meddles\" has changed the world")));
}

TEST(Shrinking, LeavesOnlyTheCommandsAndTheWaitThatTheProblemNeeds) {
  Play play{1000};
  for (std::int64_t tick = 10; tick <= 1000; tick += 10)
    play.commands.push_back({tick, Operate{tick == 300 ? "arm" : tick == 1000 ? "fire" : "noise"}});
  const explorer::Oracle needs_50_ticks = [](const Play& tried) -> std::optional<std::int64_t> {
    std::int64_t armed_at = INT32_MAX;
    for (const auto& [tick, command] : tried.commands) {
      const Name& action = std::get<Operate>(command).action;
      if (action == "arm") armed_at = tick;
      if (action == "fire" && tick - armed_at >= 50) return tick;
    }
    return std::nullopt;
  };
  const Play shrunk = explorer::shrink(play, needs_50_ticks, [] { return true; });
  EXPECT_EQ(shrunk.commands.size(), 2U);
  EXPECT_EQ(shrunk.ticks, 51);
}

}  // namespace
}  // namespace sametick::testing
