#include "sim/replay/playback.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/text/ascii.hpp"
#include "sim/replay/rerecord.hpp"
#include "sim/replay/summary.hpp"
#include "sim/replay/verify.hpp"
#include "tests/sim/replay/checks/duel.hpp"
#include "tests/sim/replay/checks/recording_checks.hpp"

namespace sametick::testing {
namespace {

using namespace replay;
using ::testing::HasSubstr;

Recording trimmed(const Recording& recording, std::int64_t first, std::int64_t last) {
  Playback playback(recording);
  playback.seek({first});
  std::vector<Record> records;
  rerecord(playback, {last}, [&](Record record) { records.push_back(std::move(record)); });
  return Recording(memory_source(encoded(records)));
}

std::string summary_of(const Recording& recording) {
  Playback playback(recording);
  Summary summary(playback.match());
  while (!playback.at_end()) summary.add(playback.world(), playback.step());
  return summary.text(playback.match());
}

TEST(Playback, GivesEachTickAsTheMatchHadIt) {
  Playback playback(duel_recording(500));
  Match match = duel_match();
  while (!playback.at_end()) {
    const Report& live = match.step(duel_commands(playback.tick() + 1));
    const Report& played = playback.step();
    ASSERT_TRUE(live.faults.empty()) << live.faults.front().message;
    ASSERT_EQ(played.checksum, live.checksum);
    ASSERT_TRUE(played.events == live.events);
  }
  EXPECT_EQ(playback.tick(), Tick{500});
  EXPECT_EQ(playback.world().get(playback.world().match(), "map").text(), "yard");
  EXPECT_TRUE(playback.world().save() == match.world().save());
  EXPECT_FALSE(playback.first_difference());
}

TEST(Playback, SeeksBothWaysAndRunsOnlyTheTicksSinceAKeyframe) {
  const Recording recording = duel_recording(900);
  std::vector<std::uint64_t> checksums;
  for (Match match = duel_match(); checksums.size() < 900;) {
    checksums.push_back(match.world().checksum());
    match.step(duel_commands(match.world().tick() + 1));
  }
  Playback playback(recording);
  std::mt19937 random(3);
  for (int i = 0; i < 40; ++i) {
    const std::size_t tick = random() % checksums.size();
    int steps = 0;
    playback.seek({static_cast<std::int64_t>(tick)}, [&](Tick) { ++steps; });
    ASSERT_EQ(playback.world().checksum(), checksums[tick]) << tick;
    ASSERT_LT(steps, 240);
  }
  playback.seek({5000});
  EXPECT_EQ(playback.world().checksum(), final_checksum(recording));
  playback.seek({-1});
  EXPECT_EQ(playback.tick(), Tick{});
}

TEST(Playback, OnAnotherGameASeekTakesNoKeyframe) {
  const OpenedGame edited = duel_game({{"DAMAGE = 3", "DAMAGE = 1"}});
  Playback playback(duel_recording(400), {.game = edited});
  playback.seek({390});
  playback.seek({310});
  EXPECT_EQ(playback.world().checksum(), final_checksum(duel_recording(310, edited)));
  EXPECT_EQ(playback.first_difference(), Tick{40});
}

TEST(Playback, NewerRulesAndMissingFunctionsAreRefusedByName) {
  const auto refuses = [](const auto& change, const char* words) {
    std::vector<Record> records;
    const Recorder recorder(duel_match(),
                            [&](Record record) { records.push_back(std::move(record)); });
    change(std::get<Header>(records[0]));
    EXPECT_THAT([&] { const Playback playback(Recording(memory_source(encoded(records)))); },
                ::testing::ThrowsMessage<Error>(HasSubstr(words)));
  };
  refuses([](Header& header) { header.setup.rules = 99; }, "needs version 99 of the rules");
  refuses([](Header& header) { header.functions = {"chase"}; }, "the C++ function \"chase\"");
  refuses([](Header& header) { header.setup.source.scripts.clear(); }, "game does not load");
}

TEST(Playback, ADamagedMapIsDamageAndNoDifference) {
  Match match = duel_match();
  const Bytes file = edited(record_duel(match, 10), [](Frame& frame, Bytes& content) {
    if (frame.type == BlockType::map) content.resize(8);
  });
  EXPECT_THROW(verify(Recording(memory_source(file))), Damaged);
}

TEST(Recorder, ALiveMatchGivesOutEveryTickWithinTwoThirdsOfASecond) {
  Match match = duel_match();
  std::int64_t given = 0;
  Recorder recorder(match,
                    [&](const Record& record) {
                      if (const auto* run = std::get_if<TickRun>(&record))
                        given += std::ssize(run->ticks);
                    },
                    {.live = true});
  for (std::int64_t tick = 1; tick <= 500; ++tick) {
    match.step(duel_commands({tick}));
    recorder.record(match, duel_commands({tick}));
    ASSERT_LT(tick - given, tick == 1 ? 1 : 20);
  }
}

TEST(Recorder, StoresEachMapOnceAndBeforeItsFirstUse) {
  const Recording recording = duel_recording(1500, duel_game({{"by.score ==", "by.score >="}}));
  ASSERT_EQ(recording.map_blocks().size(), 2U);
  EXPECT_EQ(recording.map_blocks()[0].frame.tick, Tick{0});
  EXPECT_EQ(recording.map_blocks()[1].frame.tick, Tick{429});
  Playback playback(recording);
  playback.seek({1500});
  EXPECT_GT(playback.world().get(playback.world().match(), "round").integer(), 3);
}

TEST(Variables, SurviveASeekAndATrim) {
  const OpenedGame game = duel_game({{"if self.hp > 0", "DAMAGE = DAMAGE % 5 + 1 if self.hp > 0"}});
  const Recording recording = duel_recording(600, game);
  EXPECT_FALSE(recording.outline().unreliable);
  Playback playback(recording);
  for (const std::int64_t tick : {600, 250, 10, 500}) {
    playback.seek({tick});
    EXPECT_EQ(playback.first_difference(), std::nullopt) << tick;
  }
  EXPECT_FALSE(playback.match().save().variables->empty());
  const Recording part = trimmed(recording, 85, 600);
  EXPECT_TRUE(verify(part).ok());
  EXPECT_TRUE(verify(part, {.playback = {.game = game}}).ok());
}

TEST(Trim, AnyRangeVerifiesByItselfAndHasTheSameChecksums) {
  const Recording whole = duel_recording(600);
  for (const auto& [first, last] : {std::pair(0, 1), {1, 239}, {240, 480}, {425, 431}, {77, 600}}) {
    const Recording part = trimmed(whole, first, last);
    EXPECT_EQ(part.outline().first_tick.count, first);
    EXPECT_TRUE(part.outline().complete);
    EXPECT_EQ(verify(part).ticks, last - first);
    EXPECT_TRUE(verify(part, {.playback = {.game = duel_game()}}).ok());
    EXPECT_EQ(diff(whole, part).ticks, last - first);
  }
}

TEST(Trim, APartStillRunsOnAGameThatHasLostAState) {
  const OpenedGame edited = duel_game({{", loot = 0", ""}, {"self.loot =", "local _ ="}});
  const Recording part = trimmed(duel_recording(500), 250, 500);
  EXPECT_THAT(to_string(verify(part, {.playback = {.game = edited}}).divergence.value()),
              ::testing::ContainsRegex("^tick 250: imp [0-9]+: loot is nil, was [0-9]+"));
  EXPECT_TRUE(verify(part, {.playback = {.game = edited}, .filter = {{"player.score"}}}).ok());
}

TEST(Summary, TellsScoresEventsAndWhatMoved) {
  const std::string before = summary_of(duel_recording(450));
  EXPECT_THAT(before, HasSubstr("ticks: 0 to 450\nseed: 5\nchecksum: "));
  EXPECT_THAT(before, HasSubstr("player 0: \"ann\"\nplayer 0 score: 2\n"));
  EXPECT_THAT(before, HasSubstr("events kill: 2\nevents round_over: 1\ndestroyed hero: 2\n"));
  EXPECT_TRUE(summary_changes(before, before).empty());
  const std::string after = summary_of(duel_recording(450, duel_game({{"GE = 3", "GE = 2"}})));
  EXPECT_THAT(
      summary_changes(before, after),
      ::testing::IsSupersetOf({"player 0 score is 1, was 2", "events round_over is none, was 1"}));
}

}  // namespace
}  // namespace sametick::testing
