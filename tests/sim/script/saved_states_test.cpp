#include <gmock/gmock.h>

#include "sim/json/value_json.hpp"
#include "tests/sim/script/script_rig.hpp"

namespace sametick::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using Data = std::vector<Field>;

constexpr const char* miner = R"(
  game.player {
    states = { gold = { default = 0, max = 999, saved = true }, bag = { of = "name", saved = true }, mood = 0 },
    on_join = function(player) print(player.identity, player.gold) end,
    on_leave = function(player) player.gold = player.gold + 100 end,
    on_reload = function(player) player.mood = player.gold end,
  }
  game.choice("dig", { run = function(player)
    player.gold = player.gold + 1
    player.gold = player.gold + 1
    player.mood = 5
    table.insert(player.bag, "ore")
  end }))";

class SavedStates : public ::testing::Test {
 protected:
  ScriptRig& game(const std::string& script) {
    rig.emplace("");
    rig->setup.source.scripts["game.lua"] = script + "\ngame.about { api = 1, id = 'mines' }";
    return *rig;
  }
  void start(const std::string& script) { match.emplace(game(script).start()); }
  const Report& step(Command command) { return match->step({&command, 1}); }
  const Report& join(Data data) { return step(Join{{}, "Ann", "a1", false, std::move(data)}); }
  const Value& state(const Name& name) { return match->world().get(match->world().seat({}), name); }
  static SavedChange change(const Name& name, Value value, bool erased = false) {
    return {{}, "a1", name, std::move(value), erased};
  }

  std::optional<ScriptRig> rig;
  std::optional<Match> match;
};

TEST_F(SavedStates, AreInPlaceOnJoiningAndEachTickReportsTheirLastValues) {
  start(miner);
  EXPECT_THAT(join({{"gold", 7}, {"bag", List{"gem"}}, {"mood", 9}}).saves, IsEmpty());
  EXPECT_TRUE(holds(rig->printed.at(0), "a1 7"));
  EXPECT_EQ(state("mood"), Value(0));
  EXPECT_THAT(
      step(Choose{{}, "dig"}).saves,
      UnorderedElementsAre(change("gold", 9), change("bag", List{Name("gem"), Name("ore")})));
  EXPECT_THAT(match->step().saves, IsEmpty());
  EXPECT_THAT(step(Leave{}).saves, ElementsAre(change("gold", 109)));
}

TEST_F(SavedStates, WhatTheDataLacksIsStoredAndBotsAreNot) {
  start(miner);
  EXPECT_THAT(join({{"gold", 7}}).saves, ElementsAre(change("bag", List{})));
  EXPECT_THAT(step(Join{PlayerNumber{1}, "Bot", "b", true}).saves, IsEmpty());
  EXPECT_THAT(step(Choose{PlayerNumber{1}, "dig"}).saves, IsEmpty());
}

TEST_F(SavedStates, DataThatDoesNotFitGetsNoSeatAndChangesNothing) {
  start(miner);
  const Report& refused = join({{"gold", 1000}});
  EXPECT_TRUE(holds(refused.faults.at(0).message, "the saved data of player 0 does not fit"));
  EXPECT_THAT(refused.saves, IsEmpty());
  EXPECT_FALSE(match->world().seat({}));

  join({{"gold", 5}});
  const Report& reloaded = step(LoadSaved{{}, {{"gold", "much"}}});
  EXPECT_EQ(reloaded.faults.size(), 1U);
  EXPECT_THAT(reloaded.saves, IsEmpty());
  EXPECT_FALSE(match->world().seat({}));
}

TEST_F(SavedStates, AReloadReplacesThemAndIsNoChange) {
  start(miner);
  join({});
  step(Choose{{}, "dig"});
  EXPECT_THAT(step(LoadSaved{{}, {{"gold", 30}, {"bag", List{}}}}).saves, IsEmpty());
  EXPECT_EQ(state("bag"), Value(List{}));
  EXPECT_EQ(state("mood"), Value(30));
}

TEST_F(SavedStates, AMigrationCountsOnceAndKeepsWhatItLeaves) {
  const std::string coins = R"(game.player { states = { coins = { default = 0, saved = true } } }
    game.migrate(function(old)
      local states = old.states
      states.coins = (states.coins or 0) + (states.gold or 0) * 10 + (states.gems or 0)
      states.gems = nil
    end))";
  start(coins);
  EXPECT_THAT(join({{"gold", 7}}).saves, ElementsAre(change("coins", 70)));
  start(coins);
  EXPECT_THAT(join({{"gold", 7}, {"coins", 70}}).saves, IsEmpty());
  EXPECT_EQ(state("coins"), Value(70));
  start(coins);
  EXPECT_THAT(join({{"gems", 3}, {"coins", 70}}).saves,
              UnorderedElementsAre(change("coins", 73), change("gems", {}, true)));
}

TEST_F(SavedStates, ALeaderboardFillsTheListsOfTheMatchAndThePlayer) {
  start(std::string(miner) + " game.leaderboard('fame', { state = 'gold' })");
  join({});
  step(SetRanks{"fame", {}, {{1, "Bob\x1b", 90}}});
  step(SetRanks{"fame", PlayerNumber{}, {{12, "Ann", 0, true}}});
  const Value top = match->world().get(match->world().match(), "fame").item(0);
  EXPECT_EQ(top.at("value"), Value(90));
  EXPECT_EQ(top.at("name").text().find('\x1b'), std::string::npos);
  EXPECT_EQ(to_string(state("fame")), R"([{name = "Ann", place = 12, value = 0, you = true}])");
}

TEST_F(SavedStates, WhatCannotBeSavedIsRefusedWhereItIsDeclared) {
  EXPECT_TRUE(holds(ScriptRig(miner).problems(), "kept under the game's id"));
  EXPECT_TRUE(
      holds(game("game.match { states = { n = { default = 0, saved = true } } }").problems(),
            "only the states of a player"));
  EXPECT_TRUE(
      holds(game("game.player { states = { n = { of = 'entity', saved = true } } }").problems(),
            "an entity cannot be saved"));
  EXPECT_TRUE(
      holds(game(std::string(miner) + " game.leaderboard('f', { state = 'mood' })").problems(),
            "a saved state"));
}

TEST_F(SavedStates, AStateMayStillBeNamedIdentity) {
  start(
      "game.player { states = { identity = 'spy' }, on_join = function(p) print(p.identity) end }");
  join({});
  EXPECT_TRUE(holds(rig->printed.at(0), "spy"));
}

TEST(StoredJson, GivesBackEachValueExactly) {
  for (const Value& value : List{{},
                                 INT64_MIN,
                                 Fixed::from_raw(-1),
                                 Fixed(2),
                                 true,
                                 "é\"",
                                 Vec{Fixed::from_raw(7), -3},
                                 List{Vec{1, 2}},
                                 Value::from_steps(1LL << 52 | 1),
                                 List{Value::map({{"a", List{1}}})},
                                 Value::map({{7, "x"}}),
                                 Value::map({{"$vec", 1}}),
                                 Value::map({}),
                                 List{}}) {
    EXPECT_EQ(value_of_stored_json(nlohmann::ordered_json::parse(stored_json(value).dump())),
              value);
  }
  for (const char* text : {"1e99", "18446744073709551615", R"({"$vec":[1]})", "[null]"})
    EXPECT_THROW(value_of_stored_json(nlohmann::ordered_json::parse(text)), Error) << text;
}

}  // namespace
}  // namespace sametick::testing
