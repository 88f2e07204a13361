#include <gtest/gtest.h>

#include "tests/sim/core/reference/agreement.hpp"

namespace sametick::testing {
namespace {

/// `--gtest_random_seed=N` tries other scenarios. A failure names its seed.
std::uint64_t first_seed() {
  return 1000 * static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed));
}

TEST(Reference, TheEngineAgreesWithItInEveryTickOfSmallWorlds) {
  std::map<std::string, std::size_t> calls;
  for (std::uint64_t seed = first_seed(); seed < first_seed() + 24; ++seed) {
    const Agreement run = play_beside_reference(
        {.seed = seed, .side = seed % 2 == 0 ? 24 : 60, .population = 50}, 150);
    ASSERT_EQ(run.difference, "");
    for (const auto& [function, count] : run.calls) calls[function] += count;
  }
  for (const auto& [function, body] : Scenario{}.rules().functions)
    EXPECT_GT(calls[function], 50) << function;
}

TEST(Reference, TheEngineAgreesWithItInLargeWorlds) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + 2; ++seed)
    ASSERT_EQ(play_beside_reference({.seed = seed, .side = 90, .population = 700}, 25).difference,
              "");
}

TEST(Instructions, ThePortableOnesGiveTheSameChecksumsAsThisProcessorsBest) {
  for (const int heap : {0, 90}) {
    const Scenario scenario{
        .seed = first_seed(), .side = 90, .population = 700, .heap = heap, .everything = true};
    Rules rules = scenario.rules();
    rules.portable = true;
    World portable = scenario.start(rules);
    World best = scenario.start();
    for (int tick = 0; tick < 60; ++tick) ASSERT_EQ(scenario.step(portable), scenario.step(best));
  }
}

TEST(Count, IsThatOfTheListAlsoAfterALoad) {
  const Scenario scenario{.seed = first_seed()};
  World world = scenario.start();
  for (int tick = 0; tick < 100; ++tick) {
    scenario.step(world);
    scenario.prepare_tick(world);
    if (tick % 10 == 0) world.load(world.save());
    ASSERT_EQ(world.count(), world.entities().size());
  }
}

TEST(Reference, TheEngineAgreesWithItInHeaps) {
  for (const int heap : {90, 400}) {
    for (std::uint64_t seed = first_seed(); seed < first_seed() + 2; ++seed) {
      const Agreement run = play_beside_reference({.seed = seed, .heap = heap}, 8);
      ASSERT_EQ(run.difference, "");
      EXPECT_GT(run.capped_pairs, 0);
      // The engine lists every overlap of the small heap, and gives that up for the large one.
      EXPECT_EQ(run.most_overlaps > 4096 + 32 * static_cast<std::size_t>(heap + 80), heap == 400);
    }
  }
}

}  // namespace
}  // namespace sametick::testing
