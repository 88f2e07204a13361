#include <gmock/gmock.h>

#include <sametick/sim/saved_world.hpp>

#include "tests/sim/script/script_rig.hpp"

namespace sametick::testing {
namespace {

constexpr const char* chest = R"(
  local Item = { fields = { name = "", uses = { default = 3, max = 9 }, runes = { of = "name" } } }
  game.kind("chest", { states = {
    bag = { of = Item, max_length = 1000 },
    worn = { keys = "name", of = Item },
    counts = { keys = "integer", of = "integer", max_length = 2 },
    grid = { of = { of = "integer" } },
    best = { fields = Item.fields, optional = true },
    since = 0.0,
  } }))";

std::string with_chest(const std::string& code) {
  return outcome_of(
      R"(local c = world.spawn("chest", vec(1.5, 1.5), { bag = { { name = "a" }, { name = "b" }, { name = "c" } } }) )" +
          code,
      chest);
}

TEST(Records, AreReadAndWrittenAsTables) {
  EXPECT_EQ(with_chest(R"(
    c.bag[2].uses = 7
    table.insert(c.bag[2].runes, "ice")
    c.worn.head, c.worn.hand = c.bag[2], { name = "glove" }
    c.worn.head.uses = nil
    c.grid = { { 1, 2 }, {} }
    c.grid[2][1] = 5
    c.counts[40] = 1
    print(#c.bag, c.bag[2].uses, c.worn.head.uses, c.worn.head.runes[1], c.grid[2][1], c.counts[40], c.best)
    for slot, item in pairs(c.worn) do c.worn[slot] = nil print(slot, item.name, type(item)) end
    print(next(c.worn)))"),
            "3 7 3 ice 5 1 nil\nhand glove table\nhead b table\nnil");
}

TEST(Records, AnItemThatIsHeldFollowsItsPlaceAndOutlivesIt) {
  EXPECT_EQ(with_chest(R"(
    local b, runes = c.bag[2], c.bag[2].runes
    table.insert(c.bag, 1, { name = "z" })
    b.uses, runes[1] = 1, "ice"
    print(c.bag[3] == b, c.bag[3].uses, c.bag[3].runes[1])
    print(table.remove(c.bag, 3) == b, b.name, b.runes == runes)
    b.uses = 2
    c.best = b
    c.bag[1], c.bag[3] = c.bag[3], c.bag[1]
    print(c.best.uses, c.bag[1].name, c.bag[3].name, c.bag[3].uses)
    table.sort(c.bag, function(x, y) return x.name < y.name end)
    print(c.bag[1].name, c.bag[2].name, c.bag[3].name))"),
            "true 1 ice\ntrue b true\n2 c z 3\na c z");
}

TEST(Records, AMistakeNamesItsPath) {
  for (const auto& [code, cause] :
       {std::pair("c.bag[3].uses = 10", "[3].uses: 10 is above the maximum of 9"),
        {"c.bag[1].usse = 1", R"(no field "usse" (did you mean "uses"?))"},
        {"print(c.bag[1].usse)", R"(no field "usse")"},
        {"c.worn.head = { runes = { 4 } }", ".head.runes: expected a name"},
        {"c.counts = { 1, 2, 3 }", "longer than the limit of 2"},
        {"c.counts.x = 1", "a key: expected a whole number"},
        {"local t = {} t[1] = t c.grid = t", "at most 4 deep"}}) {
    EXPECT_TRUE(holds(with_chest(code), cause));
  }
}

TEST(Records, ANumberHoldsTheTimeOfYears) {
  EXPECT_EQ(with_chest("c.since = 3e9 + 0.25 print(c.since - 3e9) c.since = 40000 print(c.since)"),
            "0.25\n40000.0");
  EXPECT_TRUE(holds(with_chest("c.since = 1e12 + 0.5"), "must be between"));
}

/// Each step is done to a state and to a plain table, with a save and a load between the ticks.
TEST(Records, RandomEditsGiveWhatPlainTablesGiveAcrossSaves) {
  ScriptRig rig(std::string(chest) + R"(
    local c, held, plain, plain_held = nil, nil, {}, nil
    local function same(a, b) assert(a.name == b.name and a.uses == b.uses and #a.runes == #b.runes) end
    game.match { think = function()
      c = c or world.spawn("chest", vec(1.5, 1.5))
      for _ = 1, 8 do
        local roll, place = math.random(7), math.random(#plain + 1)
        if roll <= 3 or not plain[place] then
          local name = "n" .. math.random(999)
          table.insert(c.bag, place, { name = name })
          table.insert(plain, place, { name = name, uses = 3, runes = {} })
        elseif roll == 4 then
          same(table.remove(c.bag, place), table.remove(plain, place))
        elseif roll == 5 then
          held, plain_held = c.bag[place], plain[place]
        elseif held then
          held.uses, plain_held.uses = place % 9, place % 9
          table.insert(held.runes, "r")
          table.insert(plain_held.runes, "r")
        end
      end
      assert(#c.bag == #plain)
      for place, item in ipairs(plain) do same(c.bag[place], item) end
      if held then same(held, plain_held) end
    end })");
  Match whole = rig.start();
  Match resumed = rig.start();
  for (int tick = 0; tick < 50; ++tick) {
    const Report& report = whole.step();
    ASSERT_TRUE(report.faults.empty()) << report.faults.front().message;
    ASSERT_EQ(resumed.step().checksum, report.checksum);
    ASSERT_EQ(resumed.world().memory().bytes, whole.world().memory().bytes);
    const WorldImage saved = resumed.save();
    resumed = rig.start();
    resumed.load(saved);
  }
}

TEST(Records, CppReachesThemAndADifferenceNamesThePath) {
  ScriptRig rig(std::string(chest) +
                in_first_round(R"(world.spawn("chest", vec(1.5, 1.5), { bag = { {}, {}, {} } }))"));
  Match match = rig.start();
  match.step();
  World& world = match.world();
  const EntityId id = world.entities("chest").front();
  const SavedWorld before = world.save();
  world.set_at(id, "bag", List{2, "uses"}, 8);
  EXPECT_EQ(world.get(id, "bag").at(2).at("uses"), Value(8));
  EXPECT_THAT(to_string(compare(before, world.save()).at(0)),
              ::testing::EndsWith("bag[3].uses is 8, was 3"));
}

TEST(Records, GoThroughActions) {
  ScriptRig rig(R"(game.match {
    on_round = function() match:send_in(0.1, "show", { gift = { name = "a", runes = { 1, 2 } } }) end,
    actions = { show = function(_, box) print(box.gift.name, #box.gift.runes) end } })");
  Match first = rig.start();
  first.step();
  Match match = rig.start();
  match.load(first.save());
  for (int tick = 0; tick < 5; ++tick) match.step();
  EXPECT_TRUE(holds(rig.printed.at(0), "a 2"));
}

TEST(Records, AnEventLeavesOutTheirPrivateFields) {
  ScriptRig rig(R"(game.event("found", {})
    local Item = { fields = { name = "", cursed = { default = true, audience = "nobody" } } }
    game.match { states = { bag = { of = Item } }, on_round = function()
      match.bag = { { name = "a" }, { name = "b" } }
      local taken = table.remove(match.bag)
      world.emit("found", { all = { match.bag }, held = match.bag[1], own = { cursed = true }, taken = taken })
    end })");
  Match match = rig.start();
  std::string fields;
  for (const Field& field : match.step().events.at(0).fields) fields += to_string(field.value);
  EXPECT_EQ(fields, R"([[{name = "a"}]]{name = "a"}{cursed = true}{name = "b"})");
}

TEST(Records, PassThroughADeepCopy) {
  EXPECT_EQ(with_chest(R"(
    local function copy(value)
      if type(value) ~= "table" then return value end
      local made = {}
      for key, item in pairs(value) do made[key] = copy(item) end
      return setmetatable(made, getmetatable(value))
    end
    local bag = copy(c.bag)
    bag[2].name = "x"
    print(bag[3].name, c.bag[2].name, c.bag[nil]))"),
            "c b nil");
}

TEST(PlayerThinker, RunsFromTheTickOfJoining) {
  ScriptRig rig("game.player { states = { n = 0 }, think = function(p) p.n = p.n + 1 end }");
  Match match = rig.start();
  match.step(std::vector<Command>{Join{{}, "Ann"}});
  match.step();
  EXPECT_EQ(match.world().get(match.world().seat({}), "n"), Value(2));
}

}  // namespace
}  // namespace sametick::testing
