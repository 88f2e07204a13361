#include <gtest/gtest.h>

#include "tests/sim/script/script_rig.hpp"

namespace sametick::testing {
namespace {

TEST(Walkers, ThatBlockEachOtherNeverShareACell) {
  ScriptRig rig(R"(
    local ways = { vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1), vec(1, 1), vec(0, 0) }
    game.kind("crate", { body = { size = vec(1, 1), type = "static" }, blocks_walkers = true })
    game.kind("walker", {
      body = { radius = 0.4 }, controller = { mode = "tiles" }, blocks_walkers = true,
      think = function(self)
        if math.random(8) == 1 then self.move = ways[math.random(#ways)] end
      end,
      on_touch = function(self, other) print("touch", self.position, other.position) end })
    game.match { on_round = function()
      world.spawn("crate", vec(3.5, 2.5))
      for x = 1, 5 do
        world.spawn("walker", vec(x + 0.5, 1.5 + x % 2 * 2)).controller.top_speed = 3 + x
      end
    end })",
                "#######\n#.....#\n#.....#\n#.....#\n#######\n");
  Match match = rig.start();
  std::size_t moves = 0;
  for (int tick = 0; tick < 3000; ++tick) {
    const Report& report = match.step();
    ASSERT_TRUE(report.faults.empty()) << report.faults.front().message;
    moves += report.moved.size();
    std::vector<Cell> taken{{3, 2}};
    for (const EntityId id : match.world().entities("walker")) {
      const Cell cell = Cell::at(match.world().position(id));
      ASSERT_EQ(std::ranges::count(taken, cell), 0) << "at tick " << tick;
      taken.push_back(cell);
    }
  }
  EXPECT_GT(moves, 3000U);
  EXPECT_EQ(rig.printed, std::vector<std::string>());
}

}  // namespace
}  // namespace sametick::testing
