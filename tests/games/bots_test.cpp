// Bots play the shipped games, over a hundred seeds each.

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "sim/script/match/open_game.hpp"
#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

constexpr std::uint64_t seeds_per_test = 25;
constexpr std::int64_t second = 30;

Match with_bots(const std::string& game, GameChoice choice, int bots) {
  choice.folder = source_path("games") / game;
  Match match = start_match(choice);
  std::vector<Command> joins;
  joins.reserve(static_cast<std::size_t>(bots));
  for (int bot = 0; bot < bots; ++bot) joins.emplace_back(bot_join(static_cast<PlayerNumber>(bot)));
  EXPECT_TRUE(match.step(joins).faults.empty());
  return match;
}

const Value& of_match(const Match& match, const Name& state) {
  return match.world().get(match.world().match(), state);
}

/// Tells when a bot has stayed within a tile or so of one place for too long.
class StuckWatch {
 public:
  bool is_stuck(const World& world, EntityId bot) {
    auto& [place, since] =
        anchors_.try_emplace(bot, world.position(bot), world.tick()).first->second;
    if (!within(world.position(bot) - place, 1.5_fx))
      std::tie(place, since) = std::pair(world.position(bot), world.tick());
    return world.tick() - since > 10 * second;
  }

 private:
  std::map<EntityId, std::pair<Vec, Tick>> anchors_;
};

class HundredSeeds : public ::testing::TestWithParam<std::uint64_t> {};

TEST_P(HundredSeeds, BotsFinishArenaRoundsWithEveryWeaponUsedAndNobodyStuck) {
  const std::array maps{"crossfire", "foundry", "moat", "sprawl"};
  std::map<std::string, std::set<std::string>> fragged_with;
  for (std::uint64_t seed = GetParam(); seed < GetParam() + seeds_per_test; ++seed) {
    const std::string map = maps.at(seed % maps.size());
    const GameChoice choice{
        .map = map,
        .settings = {{"frag_limit", "10"}, {"teams", seed % 3 == 0 ? "true" : "false"}},
        .seed = seed,
        .max_players = 8};
    Match match = with_bots("arena", choice, 8);
    const World& world = match.world();
    StuckWatch watch;
    while (!of_match(match, "winner").is_set()) {
      const Report& report = match.step();
      ASSERT_TRUE(report.faults.empty()) << describe(report.faults[0], match.world());
      for (const Event& event : report.events) {
        if (event.name == "frag") fragged_with[map].insert(event.fields.back().value.text());
      }
      if (report.tick.count % 10 != 0) continue;
      for (const EntityId bot : world.entities("bot"))
        ASSERT_FALSE(watch.is_stuck(world, bot))
            << "seed " << seed << " at " << to_string(world.position(bot));
    }
    ASSERT_TRUE(world.timer(world.match(), "clock")) << "seed " << seed << " ran out of time";
  }
  for (const char* map : maps) {
    for (const char* weapon : {"blaster", "discs", "shotgun", "rockets", "railgun"})
      EXPECT_TRUE(fragged_with[map].contains(weapon)) << weapon << " on " << map;
  }
}

// The bots are kept alive, since what is tried is the level: they must walk to each key and door.
TEST_P(HundredSeeds, EveryDungeonLevelCanBeCompleted) {
  for (std::uint64_t seed = GetParam(); seed < GetParam() + seeds_per_test; ++seed) {
    Match match = with_bots("dungeon", {.seed = seed}, 2);
    World& world = match.world();
    while (!of_match(match, "winner").is_set() || of_match(match, "depth") != Value(3)) {
      for (const EntityId hero : world.entities("hero")) world.set(hero, "hp", 1000);
      const Report& report = match.step();
      ASSERT_TRUE(report.faults.empty()) << describe(report.faults[0], match.world());
      ASSERT_LT(report.tick.count, 900 * second)
          << "seed " << seed << " at depth " << of_match(match, "depth").integer();
    }
    EXPECT_EQ(of_match(match, "winner"), Value("party")) << "seed " << seed;
  }
}

TEST_P(HundredSeeds, NoBotThatWantsToMoveIsHeldUpForGood) {
  const std::array games{"examples/starter", "examples/capture-the-flag", "examples/hidden-role",
                         "dungeon"};
  for (std::uint64_t seed = GetParam(); seed < GetParam() + seeds_per_test; ++seed) {
    const char* game = games.at(seed % games.size());
    Match match = with_bots(game, {.seed = seed}, 4 + static_cast<int>(seed % 3) * 2);
    const World& world = match.world();
    std::map<EntityId, StuckWatch> watches;
    while (world.tick().count < 60 * second) {
      const Report& report = match.step();
      ASSERT_TRUE(report.faults.empty()) << describe(report.faults[0], match.world());
      for (const EntityId seat : world.seats()) {
        const EntityId bot = world.controlled_by(seat);
        if (!bot || world.input(bot).held.move() == Vec{} ||
            world.controller(bot).mode == Controller::Mode::off) {
          watches.erase(bot);
          continue;
        }
        ASSERT_FALSE(watches[bot].is_stuck(world, bot))
            << game << ", seed " << seed << ", at " << to_string(world.position(bot));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Games, HundredSeeds, ::testing::Values(1, 26, 51, 76));

TEST(Games, AFullArenaStartsANewRoundWithinItsAllowance) {
  constexpr int most_players = 4096;
  Match match = with_bots("arena", {.map = "sprawl", .max_players = most_players}, 0);
  for (int first = 0; first < most_players; first += 256) {
    std::vector<Command> joins;
    for (int bot = first; bot < first + 256; ++bot)
      joins.emplace_back(bot_join(static_cast<PlayerNumber>(bot)));
    ASSERT_TRUE(match.step(joins).faults.empty());
  }
  EXPECT_TRUE(match.step(std::vector<Command>{change_map_command("sprawl")}).faults.empty());
  EXPECT_EQ(of_match(match, "round"), Value(2));
  EXPECT_EQ(match.world().count("bot"), 4096U);
}

TEST(Games, SprawlHoldsAThousand) {
  Match match = with_bots("arena", {.map = "sprawl", .max_players = 1000}, 1000);
  EXPECT_GE(match.world().count("spawn"), 1000U);
  for (int tick = 0; tick < 20; ++tick) ASSERT_TRUE(match.step().faults.empty());
  EXPECT_EQ(match.world().count("bot"), 1000U);
}

}  // namespace
}  // namespace sametick::testing
