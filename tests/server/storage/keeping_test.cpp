// What a server keeps of its matches across starts with other flags and scripts, and on a bad disk.

#include <gmock/gmock.h>

#include "base/text/message.hpp"
#include "tests/rig/stored_server.hpp"

namespace sametick::testing {
namespace {

using server::LiveRoom;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using State = server::RoomStatus::State;

std::string town(const std::string& about = "id = 'town'", const std::string& more = "") {
  return "game.about { api = 1, " + about + R"( }
    game.kind('house', { states = { floors = 1 } })
    game.kind('walker', { look = {}, body = {} })
    game.player { states = { coins = 0 }, on_round = function(player)
      player:spawn('walker', vec(2, 2))
      player.coins = world.tick
    end }
    game.match { states = { gold = 0, price = 0.0 }, think = function(match)
      if world.tick == 2 then world.spawn('house', vec(2, 2), { floors = 3 }) end
      match.gold, match.price = match.gold + 100, 4
      )" +
         more + " end }";
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

class Keeping : public ::testing::Test {
 protected:
  void step(std::uint32_t ticks, const std::string& room = "main") {
    ASSERT_EQ(server.operate([&](LiveRoom& live) { live.room().step(ticks); }, room), "");
    server.run_for(100ms);
  }

  /// Leaves a match of the town at tick 50.
  void play_and_stop(const std::string& script = town()) {
    game = server.install("town", script);
    server.start({{"game", game}});
    step(50);
    seed = status().seed;
    server.stop();
  }

  server::RoomStatus status() { return server.rig.status("main"); }
  std::string adopt(bool force = false) {
    return server.operate([&](LiveRoom& room) { room.adopt_change(force); });
  }
  std::string restore(const std::string& name = "") {
    return server.operate([&](LiveRoom& room) { room.restore(name); });
  }

  StoredServer server;
  std::string game;
  std::uint64_t seed = 0;
};

TEST_F(Keeping, AStartWithFewerFlagsResumesTheGameThatWasPlayed) {
  play_and_stop();
  server.start({});
  EXPECT_EQ(status().seed, seed);
  EXPECT_EQ(server.state("gold"), "5000");
  server.install("town", town("id = 'town'", "match.gold = 7"));
  EXPECT_EQ(adopt(), "");
  step(1);
  server.stop();

  std::filesystem::remove_all(game);
  server.start({});
  EXPECT_EQ(server.state("gold"), "7");
  EXPECT_THAT(server.log(), HasSubstr("runs on its recorded scripts"));
  EXPECT_THAT(adopt(true), HasSubstr("town"));
}

TEST_F(Keeping, AGameThatNoLongerLoadsStopsNoStartButAWrongSettingDoes) {
  play_and_stop();
  EXPECT_THROW(server.start({{"game", game}, {"set", "nope=1"}}), Error);
  server.install("town", town() + " oops oops");
  server.start({{"game", game}});
  EXPECT_THAT(server.log(), HasSubstr("the installed game does not load"));
  EXPECT_EQ(server.operate([](LiveRoom& room) { room.change_map("yard"); }), "");
  step(10);
  EXPECT_EQ(status().counters.script_errors, 0U);
  EXPECT_EQ(status().tick, Tick{60});
  server.install("town", town("id = 'town'", "-- mended\n"));
  EXPECT_EQ(adopt(), "");
}

TEST_F(Keeping, TheMatchOfARoomThatIsLeftOutOfOneRunOutlastsAllOtherFiles) {
  play_and_stop();
  server.limits.total_bytes = 30'000;
  server.start({{"game", game}}, {"side"});
  for (int i = 0; i < 10; ++i) step(2000, "side");
  EXPECT_THAT(server.log(), HasSubstr("to keep recordings within"));
  server.start({{"game", game}});
  EXPECT_EQ(status().seed, seed);
}

TEST_F(Keeping, AnotherGameInTheSameFolderDisplacesTheMatch) {
  play_and_stop(town("title = 'Town'"));
  server.install("town", town("title = 'City'"));
  server.start({{"game", game}});
  EXPECT_NE(status().seed, seed);
  EXPECT_THAT(server.log(), AllOf(HasSubstr("another game"), HasSubstr("admin restore main")));
}

TEST_F(Keeping, ADisplacedMatchComesBackWithOneCommandAndItsPlayersFindTheirSeats) {
  game = server.install("town", town());
  server.start({{"game", game}});
  EXPECT_THAT(restore(), HasSubstr("no match that was displaced"));
  Rig::Peer& bob = server.rig.join({.name = "bob"});
  Rig::Peer& ann = server.rig.join({.name = "ann"});
  server.run_for(1s);
  const EntityId entity = ann->snapshot().you;
  seed = status().seed;
  server.stop();
  bob.client.reset();

  server.start({{"game", server.install("city", town("id = 'city'"))}});
  ASSERT_TRUE(server.rig.run_until([&] { return ann->player_number() == PlayerNumber{0}; }));
  const std::uint64_t city_seed = status().seed;
  EXPECT_EQ(restore(), "");
  EXPECT_EQ(status().seed, seed);
  EXPECT_TRUE(server.rig.run_until(
      [&] { return ann->player_number() == PlayerNumber{1} && ann->snapshot().you == entity; }));
  EXPECT_THAT(server.log(), Not(HasSubstr("not installed")));

  EXPECT_EQ(restore(), "");
  EXPECT_EQ(status().seed, city_seed);
  EXPECT_EQ(restore("main-000001.tick"), "");
  EXPECT_EQ(status().seed, seed);
  EXPECT_THAT(restore("../x"), HasSubstr("has no recording"));
}

TEST_F(Keeping, PauseAndSpeedSurviveAKillAndARollover) {
  server.limits.file_bytes = 1;
  game = server.install("town", town());
  server.start({{"game", game}});
  server.operate([](LiveRoom& room) { room.room().set_speed(4); });
  step(3000);
  server.start({{"game", game}});
  EXPECT_GT(server.folder.recordings().size(), 1U);
  EXPECT_EQ(status().state, State::paused);
  EXPECT_EQ(status().speed, 4);
  server.operate([](LiveRoom& room) { room.room().set_paused(false); });
  server.run_for(100ms);
  server.start({{"game", game}});
  EXPECT_NE(status().state, State::paused);
}

TEST_F(Keeping, AHaltedRoomGoesOnAfterARestartWithMendedScripts) {
  play_and_stop(town("id = 'town'", "while world.tick == 31 do end"));
  server.install("town", town());
  server.start({{"game", game}});
  EXPECT_THAT(server.log(), AllOf(HasSubstr("adopted"), Not(HasSubstr("pending"))));
  step(10);
  EXPECT_EQ(server.state("gold"), "4000");
}

TEST_F(Keeping, AHaltEndsTheStepsThatWereOwedAndKeepsWhoHasLeftAway) {
  game = server.install("town", town("id = 'town'", "while world.tick == 31 do end"));
  server.start({{"game", game}});
  Rig::Peer& ann = server.rig.join({.name = "ann"});
  step(100);
  ASSERT_EQ(status().state, State::halted);
  EXPECT_THAT(server.operate([](LiveRoom& room) { room.runnable_room(); }),
              HasSubstr("has halted"));
  ann->leave();
  server.run_for(1s);
  server.install("town", town());
  EXPECT_EQ(adopt(), "");
  server.run_for(1s);
  EXPECT_EQ(status().tick, Tick{30});
  EXPECT_EQ(status().listing.players, 0U);
}

TEST_F(Keeping, ScriptsThatWouldLoseDataAreNotAdoptedUntilTheOperatorInsists) {
  play_and_stop();
  server.install(
      "town", replaced(replaced(town(), "gold = 0", "gold = { default = 0, max = 1000 }"), "house",
                       "home"));
  server.start({{"game", game}});
  server.run_for(1s);
  const auto names_both = AllOf(HasSubstr("the state match.gold"), HasSubstr("the kind \"house\""));
  EXPECT_THAT(server.log(), AllOf(HasSubstr("stays on its old scripts"), names_both));
  EXPECT_TRUE(status().change_pending);
  EXPECT_THAT(adopt(), AllOf(names_both, HasSubstr("--force")));
  EXPECT_EQ(server.state("gold"), "5000");

  EXPECT_EQ(adopt(true), "");
  EXPECT_EQ(server.state("gold"), "0");
  EXPECT_FALSE(status().change_pending);
  EXPECT_EQ(restore(), "");
  EXPECT_EQ(server.state("gold"), "5000");
}

TEST_F(Keeping, AdoptionConvertsWhatItCanAndTheGameMigratesTheRest) {
  play_and_stop();
  const std::string edited =
      replaced(replaced(replaced(town("id = 'town'", "match.coins = world.all('home')[1].floors"),
                                 "price = 0.0", "price = 0, coins = 0"),
                        "house", "home"),
               "gold", "silver");
  server.start({{"game", game}});
  server.install("town", edited + " game.migrate(function() error('oh no') end)");
  EXPECT_THAT(adopt(true), HasSubstr("oh no"));
  server.install("town", edited + R"(
    game.migrate(function(entity)
      if entity.kind == 'house' then entity.kind = 'home' end
      if entity.kind == 'match' then entity.states.silver, entity.states.gold = entity.states.gold * 2, nil end
    end))");
  EXPECT_EQ(adopt(), "");
  EXPECT_EQ(server.state("price"), "4");
  step(1);
  EXPECT_EQ(server.state("silver"), "10100");
  EXPECT_EQ(server.state("coins"), "3");
  EXPECT_EQ(restore(), "");
  server.run_for(1s);
  EXPECT_EQ(server.state("gold"), "5000");
}

TEST_F(Keeping, ScriptsThatCannotTakeTheMatchLeaveItAsItIs) {
  game = server.install("town", town());
  server.start({{"game", game}, {"bots", "3"}});
  step(5);
  server.stop();
  server.start({{"game", game}, {"bots", "3"}, {"max_players", "2"}});
  server.run_for(1s);
  EXPECT_THAT(server.log(), HasSubstr("player number is over the limit"));
  EXPECT_EQ(server.state("gold"), "500");
}

TEST_F(Keeping, AServerStartsAndPlaysOnAFullDiskAndRecordsAgainWhileItStandsStill) {
  play_and_stop();
  server.disk.capacity_bytes = 0;
  server.start({{"game", game}});
  step(50);
  server.run_for(1s);
  EXPECT_EQ(server.state("gold"), "10000");
  EXPECT_TRUE(status().recording_stopped);
  server.disk.capacity_bytes = SimulatedDisk::unlimited;
  server.run_for(32s);
  server.start({{"game", game}});
  EXPECT_EQ(server.state("gold"), "10000");
}

TEST_F(Keeping, TheTotalLimitHoldsHoweverManyRoomsThereAre) {
  server.limits = {.total_bytes = 100'000, .most_rooms = 12};
  std::vector<std::string> rooms;
  rooms.reserve(12);
  while (rooms.size() < 12) rooms.push_back(join_text("r", rooms.size()));
  server.start({{"game", server.install("town", town())}}, rooms);
  server.run_for(1s);
  for (const std::string& room : rooms) step(5000, room);
  const Tick last = server.rig.status("r0").tick;
  EXPECT_THAT(server.log(), HasSubstr("to keep recordings within"));
  EXPECT_LT(server.disk.used_bytes(), 105'000U);
  server.start({}, rooms);
  for (const std::string& room : rooms) EXPECT_EQ(server.rig.status(room).tick, last);
}

TEST_F(Keeping, ARoomThatOutrunsTheDiskStopsOnlyItsOwnRecording) {
  server.limits.waiting_bytes = 50'000;
  server.start({{"game", server.install("town", town())}}, {"main", "side"});
  server.stalled = true;
  step(10'000);
  step(100, "side");
  server.run_for(1s);
  EXPECT_THAT(server.log(), AllOf(HasSubstr("room main: RECORDING HAS STOPPED"),
                                  HasSubstr("the disk falls behind")));
  EXPECT_TRUE(server.rig.status("side").recording);
}

TEST_F(Keeping, RoomsTakeTheirKeyframesInDifferentTicks) {
  World world(Rules{});
  std::map<std::int64_t, int> rooms_by_tick;
  for (int tick = 0; tick < 240; ++tick) {
    world.step();
    for (int room = 0; room < 40; ++room) {
      if (is_save_due(world, join_text("room-", room))) ++rooms_by_tick[tick];
    }
  }
  EXPECT_GE(rooms_by_tick.size(), 30U);
}

}  // namespace
}  // namespace sametick::testing
