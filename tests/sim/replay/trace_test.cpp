#include "sim/replay/trace.hpp"

#include <gmock/gmock.h>

#include "sim/replay/profile.hpp"
#include "sim/replay/verify.hpp"
#include "tests/sim/replay/checks/duel.hpp"

namespace sametick::testing {
namespace {

using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

std::vector<std::string> traced(const replay::Recording& recording,
                                const replay::TraceFilter& filter, std::int64_t last) {
  std::vector<std::string> lines;
  std::optional<replay::Trace> trace;
  trace.emplace(recording, replay::PlaybackOptions{}, filter, [&](const replay::Change& change) {
    lines.push_back(to_string(change, trace->wording()));
  });
  trace->run_to({last});
  return lines;
}

TEST(Trace, NamesTheLineThatWroteAFieldAndWhoSentItsAction) {
  EXPECT_THAT(
      traced(duel_recording(240), {.field = "hp", .from = {200}}, 240),
      ElementsAre(
          ContainsRegex("^tick 200: imp [0-9]+: hp 3 -> 0 at game.lua:13, action \"hurt\", sent by "
                        "hero [0-9]+ \\(ann\\)'s think at game.lua:30$"),
          ContainsRegex("^tick 230: imp [0-9]+: hp 0 -> 15 at game.lua:21, action \"revive\", on a "
                        "timer started in tick 200 by imp [0-9]+'s action \"hurt\" at game.lua:16, "
                        "sent by hero [0-9]+ \\(ann\\)'s think at game.lua:30$"),
          HasSubstr("tick 240: ")));
}

TEST(Trace, FollowsAPlayerByNameAndGivesTimersInSeconds) {
  const replay::Recording recording = duel_recording(240);
  EXPECT_THAT(traced(recording, {.player = "ann", .field = "score", .from = {2}}, 240),
              ElementsAre(HasSubstr("player ann: score 0 -> 1 at game.lua:17, in imp")));
  EXPECT_THAT(traced(recording, {.field = "timer"}, 240),
              ElementsAre(HasSubstr("timer.revive not running -> due in 1 s at game.lua:16"),
                          EndsWith("due in 0 s -> not running, as it came due")));
}

TEST(Trace, NamesTheWallOrTheBodyThatMovedAnEntity) {
  const auto lines = traced(duel_recording(400), {.player = "bob", .field = "velocity"}, 400);
  EXPECT_THAT(lines, Contains(ContainsRegex("by the wall at \\([0-9], [03]\\)$")));
  EXPECT_THAT(lines, Contains(EndsWith("by its own motion")));
  const auto pushed = duel_recording(
      30, duel_game({{"player:spawn(\"hero\")", "player:spawn(\"hero\", vec(3, 2))"}}));
  EXPECT_THAT(traced(pushed, {.player = "bob", .field = "position"}, 30),
              Contains(ContainsRegex("by a collision with hero [0-9]+ \\(ann\\)$")));
}

TEST(Trace, ItsChangesLeadFromOneWorldToTheNextWithNoneMissing) {
  const replay::Recording recording = duel_recording(500);
  for (const char* field : {"position", "velocity", "hp", "timer.revive", "input.move_x"}) {
    std::map<EntityId, Value> values;
    replay::Trace trace(recording, {}, {.field = field}, [&](const replay::Change& change) {
      // Only the match is there before the first tick.
      if (change.entity.value == 1) return;
      EXPECT_EQ(change.before, values[change.entity]);
      values[change.entity] = change.after;
    });
    trace.run_to({500}, [&](const Report& report) {
      for (const EntityId id : trace.playback().world().entities()) {
        std::vector<SavedField> now;
        WorldProbe::read_fields(trace.playback().world(), id, field, WorldProbe::Usual::included,
                                now);
        if (id.value == 1) continue;
        ASSERT_EQ(values[id], now.empty() ? Value{} : now[0].value) << field << report.tick.count;
      }
    });
    EXPECT_FALSE(values.empty());
  }
}

TEST(Trace, ADifferenceEndsWithTheChangeBehindItsFirstField) {
  const replay::Verdict verdict = replay::verify(
      duel_recording(100), {.playback = {.game = duel_game({{"DAMAGE = 3", "DAMAGE = 2"}})}});
  EXPECT_THAT(
      to_string(verdict.divergence.value()),
      ContainsRegex("As recorded:\n  tick 40: imp [0-9]+: hp 15 -> 12 at game.lua:13[^\n]*\n"
                    "Now:\n  tick 40: imp [0-9]+: hp 15 -> 13 at game.lua:13[^\n]*\n$"));
  const replay::Verdict lost = replay::verify(
      duel_recording(100), {.playback = {.game = duel_game({{"DAMAGE = 3", "DAMAGE = 0"}})}});
  EXPECT_THAT(to_string(lost.divergence.value()), EndsWith("Now, nothing changes it.\n"));
}

// Each reading of this clock takes a microsecond, so the time follows the count of instructions.
TEST(Profile, CountsCallsExactlyAndFindsTheCostliestFunctionAndLine) {
  const OpenedGame game = duel_game(
      {{"local DAMAGE = 3", "local DAMAGE = 3 local function burn()\nfor _ = 1, 20000 do end end"},
       {"self.hp = self.hp - DAMAGE", "burn() self.hp = self.hp - DAMAGE"}});
  std::int64_t ns = 0;
  const auto clock = [&] { return ns += 1000; };
  const replay::Profile profile = replay::profile(
      duel_recording(200, game), {.last = {200}, .steady_ns = clock, .cpu_ns = clock});
  EXPECT_EQ(profile.ticks, 200);
  const replay::Profile::Function& costliest = profile.functions.at(0);
  EXPECT_EQ(std::tie(costliest.name, costliest.line, costliest.calls), std::tuple("burn", 3, 5U));
  EXPECT_EQ(profile.lines.at(0).line, 4);
  EXPECT_EQ(profile.slowest.at(0).tick.count % 40, 0);
  EXPECT_GT(profile.stacks.at("act;hurt game.lua:13;burn game.lua:3"), 0);
}

}  // namespace
}  // namespace sametick::testing
