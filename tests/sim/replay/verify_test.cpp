#include "sim/replay/verify.hpp"

#include <gmock/gmock.h>

#include "tests/sim/replay/checks/duel.hpp"
#include "tests/sim/replay/checks/recording_checks.hpp"

namespace sametick::testing {
namespace {

using namespace replay;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string told(const Verdict& verdict) {
  return verdict.ok() ? "ok" : to_string(*verdict.divergence);
}

std::string after_edits(const Edits& edits, const CompareFilter& filter = {}) {
  return told(
      verify(duel_recording(500), {.playback = {.game = duel_game(edits)}, .filter = filter}));
}

/// A game whose imp is pushed along by C++, from tick 100 on. To a recording, a change to that is
/// just what a change to the engine is: the same scripts give another result.
OpenedGame windy_duel() {
  return duel_game({{"  states = { hp", "think = 'wind', states = { hp"}});
}

MatchHost host_with_wind(Fixed strength) {
  return {.functions = {{"wind", [strength](World& world, const Call& call) {
                           if (world.tick().count == 100)
                             world.set_velocity(call.self, {-strength, 0});
                         }}}};
}

TEST(Verify, ARecordingRunsAsItWasPlayed) {
  const Verdict verdict = verify(duel_recording(500));
  EXPECT_EQ(told(verdict), "ok");
  EXPECT_EQ(verdict.ticks, 500);
}

TEST(Verify, AChangedDamageIsReportedAtItsTickWithTheCommandThatCausedIt) {
  const std::string text = after_edits({{"DAMAGE = 3", "DAMAGE = 4"}});
  EXPECT_THAT(text, ContainsRegex("^tick 40: imp [0-9]+: hp is 11, was 12\n"));
  EXPECT_THAT(text, HasSubstr("Changed since the recording: game.lua."));
  EXPECT_THAT(text, HasSubstr("tick 40: player ann: move (0, 0), taps fire"));
}

TEST(Verify, OneMoreRandomDrawIsReportedAtItsTickWithItsStream) {
  const std::string text =
      after_edits({{"self:start_timer", "world.random('loot') self:start_timer"}});
  EXPECT_THAT(text, ::testing::StartsWith("tick 200: random.loot is 2, was 1\n"));
  EXPECT_THAT(text, ContainsRegex("tick 200: event kill by=player ann weapon=\"gun\"\n"));
}

TEST(Verify, ATimerThatIsOneTickLateIsReportedWhenItIsStarted) {
  EXPECT_THAT(
      after_edits({{"30 / 30", "31 / 30"}}),
      ContainsRegex(R"(^tick 200: imp [0-9]+: timer.revive is due in 1.03 s, was due in 1 s)"));
}

TEST(Verify, EventsAndErrorsThatOnlyOneRunHadAreMarked) {
  const std::string text = after_edits({{"by.score + 1", "by.score + nil"}});
  EXPECT_THAT(text, ContainsRegex("^tick 200: player ann: score is 0, was 1\n"));
  EXPECT_THAT(text, ContainsRegex("event kill .*  .expected only.\n"));
  EXPECT_THAT(text,
              ContainsRegex("error: imp [0-9]+: games/duel/game.lua:17: .*  .actual only.\n"));
}

TEST(Verify, AChangedEngineIsReportedAtItsTickWhenEveryTickHasAKeyframe) {
  const Recording recording =
      duel_recording(200, windy_duel(), {.keyframe_ticks = 1}, host_with_wind(0.5_fx));
  EXPECT_TRUE(verify(recording, {.playback = {.host = host_with_wind(0.5_fx)}}).ok());
  const std::string text = told(verify(recording, {.playback = {.host = host_with_wind(0.25_fx)}}));
  EXPECT_THAT(text,
              ContainsRegex(R"(tick 100: imp [0-9]+: velocity is \(-0.25, 0\), was \(-0.5, 0)"));
  EXPECT_THAT(text, HasSubstr("the engine or a C++ function has changed"));
  EXPECT_THAT(text, Not(HasSubstr("has no keyframe")));
}

TEST(Verify, OnASparseFileAChangedEngineGivesTheExactTickAndTheFieldsAtTheNextKeyframe) {
  const Recording recording = duel_recording(300, windy_duel(), {}, host_with_wind(0.5_fx));
  for (const auto& game : {std::optional<OpenedGame>(), std::optional(windy_duel())}) {
    const Verdict verdict = verify(recording, {.playback = {host_with_wind(0.25_fx), game}});
    EXPECT_EQ(verdict.ticks, 99);
    EXPECT_THAT(told(verdict), ContainsRegex("^tick 100: the first difference\ntick 240: imp "));
    EXPECT_THAT(told(verdict), HasSubstr("Tick 100 has no keyframe, so the fields are those of"));
  }
}

TEST(Verify, EditsThatChangeNoBehaviourAreNoDifference) {
  EXPECT_EQ(after_edits({{"local DAMAGE", "-- A comment.\nlocal DAMAGE"}}), "ok");
  EXPECT_EQ(after_edits({{"\"red\"", "\"blue\""}}), "ok");
  EXPECT_EQ(
      after_edits({{"game.event", "game.kind('ant', { think = function() end }) game.event"}}),
      "ok");
  EXPECT_EQ(after_edits({{"game.event", "game.button('alt', { keys = 'q' }) game.event"}}), "ok");
  EXPECT_EQ(after_edits({{"hp = 15, loot = 0", "loot = 0, hp = 15"},
                         {"game.kind(\"imp\", {", "local imp = ({"},
                         {"game.player", "game.kind('imp', imp) game.player"}}),
            "ok");
}

TEST(Verify, AnEditedMapIsADifferenceUnlessTheRecordedMapsAreAskedFor) {
  OpenedGame game = duel_game({}, "########\n#@.@..i#\n#..#...#\n########\n\nlegend\ni = imp\n");
  const std::string text = told(verify(duel_recording(50), {.playback = {.game = game}}));
  EXPECT_THAT(text, HasSubstr("tick 1: tile(3, 2) is wall, was floor"));
  EXPECT_THAT(text, HasSubstr("Changed since the recording: the map \"pit\"."));
  game.maps = nullptr;
  EXPECT_TRUE(verify(duel_recording(50), {.playback = {.game = game}}).ok());
}

TEST(Verify, TheRecordedSeedSettingsAndLostMapsAreKeptUnderAnotherGame) {
  OpenedGame played = duel_game();
  played.setup.seed = 99;
  played.setup.settings = {{"goal", "1"}};
  OpenedGame today = duel_game();
  today.setup.map_names = {"pit"};
  EXPECT_EQ(told(verify(duel_recording(300, played), {.playback = {.game = today}})), "ok");
}

TEST(Verify, AScriptThatNeverEndsIsAFailureAtItsTick) {
  const std::string text = after_edits({{"if self.hp > 0", "while true do end if self.hp > 0"}});
  EXPECT_THAT(text, ContainsRegex("^tick 40: .*\nThe playback was stopped: .*game.lua:14"));
}

TEST(Verify, AKeyframeThatDoesNotFitItsCommandsIsADifference) {
  Match match = duel_match();
  std::optional<WorldImage> before;
  const Bytes file = edited(record_duel(match, 300), [&](Frame& frame, Bytes& content) {
    if (frame.type != BlockType::keyframe) return;
    WorldImage world = read_image(content, before ? &*before : nullptr);
    before = world;
    if (frame.tick == Tick{240}) world.fields.push_back({"random.luck", 3});
    content = write_image(world, nullptr, SIZE_MAX, {});
    frame.ticks = 0;
  });
  EXPECT_THAT(told(verify(Recording(memory_source(file)))),
              HasSubstr("tick 240: random.luck is nil, was 3\nThe keyframe does not fit"));
}

TEST(CompareFilter, TuningThatLeavesTheChosenFieldsAndEventsAloneIsNoDifference) {
  const CompareFilter filter{.fields = {"player.score", "match.winner"}, .events = {"kill"}};
  // The extra entities shift the ids of the players, who join after them.
  const Edits tuning{{"top_speed = 4", "top_speed = 6"},
                     {"game.player",
                      "game.kind('ant', {}) game.match { on_round = function() "
                      "world.spawn('ant', vec(1, 1)) end } game.player"}};
  EXPECT_NE(after_edits(tuning), "ok");
  EXPECT_EQ(after_edits(tuning, filter), "ok");
  EXPECT_THAT(after_edits(tuning, {{"hero.position"}}),
              ContainsRegex("hero [0-9]+ .bob.: position is"));
}

TEST(CompareFilter, AChosenFieldOrEventThatMovesIsReportedAtItsTick) {
  const Edits stronger{{"DAMAGE = 3", "DAMAGE = 5"}};
  EXPECT_THAT(after_edits(stronger, {{"score"}}),
              ContainsRegex("^tick 120: player ann: score is 1, was 0"));
  EXPECT_THAT(after_edits(stronger, {.events = {"kill"}}),
              HasSubstr("tick 120: count(kill) is 1, was 0"));
  EXPECT_THAT(after_edits({{"\"gun\"", "\"axe\""}}, {.events = {"kill"}}),
              HasSubstr("tick 200: event.kill.weapon is \"axe\", was \"gun\""));
}

TEST(CompareFilter, ANameThatMatchesNothingIsRefused) {
  EXPECT_THAT([] { after_edits({}, {{"player.scor"}}); },
              ::testing::ThrowsMessage<Error>(HasSubstr("did you mean \"player.score\"")));
  EXPECT_THAT([] { after_edits({}, {.events = {"kil"}}); },
              ::testing::ThrowsMessage<Error>(HasSubstr("no event \"kil\"")));
}

TEST(CompareFilter, UnderAChangedEngineFieldsAreHeldToTheKeyframes) {
  const Recording recording = duel_recording(300, windy_duel(), {}, host_with_wind(0.5_fx));
  const auto on = [&](const CompareFilter& filter) {
    return told(verify(recording, {{host_with_wind(0.25_fx), windy_duel()}, filter}));
  };
  EXPECT_EQ(on({{"score"}}), "ok");
  EXPECT_THAT(on({{"imp.position"}}),
              ContainsRegex("^tick 240: imp .*only keyframes were compared"));
  EXPECT_THAT(on({.events = {"kill"}}), HasSubstr("tick 100: the first difference"));
}

TEST(Diff, TwoRecordingsOfOneMatchAreTheSameHoweverTheyWerePacked) {
  EXPECT_EQ(told(diff(duel_recording(200),
                      duel_recording(200, duel_game(), {.keyframe_ticks = 7, .live = true}))),
            "ok");
}

TEST(Diff, NamesTheFirstTickTheFieldsAndWhatDiffersInTheSetups) {
  EXPECT_THAT(
      told(diff(duel_recording(99), duel_recording(99, duel_game({{"GE = 3", "GE = 4"}})))),
      ContainsRegex("^tick 40: imp [0-9]+: hp is 11, was 12\nThe recordings differ in game"));
  OpenedGame reseeded = duel_game();
  reseeded.setup.seed = 6;
  EXPECT_THAT(told(diff(duel_recording(9), duel_recording(9, reseeded))),
              HasSubstr("tick 0: seed is 6, was 5"));
}

TEST(Diff, ACommandThatOnlyOneHasIsShown) {
  Match match = duel_match();
  std::vector<Record> records;
  Recorder recorder(match, [&](Record record) { records.push_back(std::move(record)); });
  for (std::int64_t tick = 1; tick <= 60; ++tick) {
    std::vector<Command> commands = duel_commands({tick});
    if (tick == 33) commands.emplace_back(Leave{PlayerNumber{1}});
    match.step(commands);
    recorder.record(match, commands);
  }
  recorder.finish(match);
  EXPECT_THAT(told(diff(duel_recording(60), Recording(memory_source(encoded(records))))),
              HasSubstr("tick 33: player bob leaves  (actual only)"));
}

TEST(Diff, AShorterRecordingAgreesAsFarAsItGoes) {
  const Verdict verdict = diff(duel_recording(100), duel_recording(60));
  EXPECT_EQ(verdict.ticks, 60);
  EXPECT_THAT(told(verdict), ContainsRegex("^tick 61.*agree on all the ticks that both have"));
}

TEST(Diff, RecordingsThatCannotBeRunHereAreComparedByKeyframes) {
  EXPECT_THAT(told(diff(duel_recording(300, windy_duel(), {}, host_with_wind(0.5_fx)),
                        duel_recording(300, windy_duel(), {}, host_with_wind(0.25_fx)))),
              ContainsRegex("^tick 100: the first difference\ntick 240: imp [0-9]+: position"));
}

}  // namespace
}  // namespace sametick::testing
