#include <gmock/gmock.h>

#include "server/scheduler/request_error.hpp"
#include "tests/rig/rig.hpp"

namespace sametick::testing {
namespace {

using client::Cause;
using server::LiveRoom;
using Phase = server::Overview::Phase;
using RoomState = server::RoomStatus::State;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

double ticks_in(Rig& rig, const std::string& room, net::Duration duration) {
  const Tick before = rig.status(room).tick;
  rig.run_for(duration);
  return static_cast<double>(rig.status(room).tick - before);
}

void set_paused(Rig& rig, bool paused) {
  rig.in_room("main", [=](LiveRoom& live) { live.room().set_paused(paused); });
}

ServerSetup on_demand(std::size_t max_rooms = 8) {
  return {.configure = [=](config::Configuration& configuration) {
    configuration.on_demand = true;
    configuration.max_rooms = max_rooms;
    configuration.idle_limit = 20s;
  }};
}

/// A game whose every tick takes `cost`, once the rig is set.
struct Costly {
  Yard yard() {
    return {.think = [this](World& /*world*/, const Call& /*call*/) {
      if (rig != nullptr) rig->spend(cost);
    }};
  }

  net::Duration cost;
  Rig* rig = nullptr;
};

TEST(Pausing, APausedRoomKeepsItsClientsAndDoesNotMakeUpTheTime) {
  Rig rig;
  Rig::Peer& ada = rig.join({});
  const int flushes = rig.storage.flushes["main"];
  set_paused(rig, true);
  EXPECT_EQ(rig.status("main").state, RoomState::paused);
  EXPECT_GT(rig.storage.flushes["main"], flushes);
  EXPECT_EQ(ticks_in(rig, "main", 60s), 0);
  EXPECT_EQ(ada->status().state, client::State::playing);
  EXPECT_TRUE(ada->timeline().paused);
  EXPECT_EQ(rig.overview().trouble, "");

  set_paused(rig, false);
  EXPECT_NEAR(ticks_in(rig, "main", 1s), 30, 1);
  EXPECT_FALSE(ada->timeline().paused);
  EXPECT_EQ(rig.overview().counters.ticks_lost, 0U);
}

TEST(Pausing, AJoinDuringAPauseTakesEffectWithTheFirstStep) {
  Rig rig;
  rig.join({});
  set_paused(rig, true);
  const Tick paused_at = rig.world().tick();
  rig.connect({.name = "Bob"});
  rig.run_for(2s);
  EXPECT_EQ(rig.world().seats().size(), 1U);
  rig.in_room("main", [](LiveRoom& live) { live.room().step(7); });
  rig.run_for(2s);
  EXPECT_EQ(rig.world().tick(), paused_at + 7);
  EXPECT_EQ(rig.world().seats().size(), 2U);
  EXPECT_EQ(rig.status("main").state, RoomState::paused);
}

TEST(Pausing, AnEmptyRoomRestsWithoutAnyTurnsUntilSomeoneComes) {
  Rig rig({}, {.bots = 2, .rests_when_empty = true});
  rig.run_for(1s);
  EXPECT_EQ(rig.status("main").state, RoomState::resting);
  EXPECT_EQ(rig.scheduler->deadline(), net::never);
  EXPECT_EQ(ticks_in(rig, "main", 1h), 0);
  EXPECT_EQ(rig.overview().trouble, "");
  rig.join({});
  EXPECT_NEAR(ticks_in(rig, "main", 2s), 60, 1);
  EXPECT_EQ(rig.overview().counters.ticks_lost, 0U);
}

TEST(OnDemand, ARoomIsMadeForItsFirstPlayerAndClosesOnceItHasBeenEmptyForAWhile) {
  Rig rig(on_demand());
  EXPECT_THAT(rig.scheduler->room_names(), IsEmpty());
  Rig::Peer& ada = rig.join({.room = "den"});
  Rig::Peer& bob = rig.join({.room = "den"});
  rig.run_for(60s);
  EXPECT_THAT(rig.scheduler->room_names(), ElementsAre("den"));
  EXPECT_EQ(rig.status("den").listing.players, 2U);
  EXPECT_TRUE(rig.storage.plans.contains("den"));

  ada->leave();
  bob->leave();
  rig.run_for(19s);
  EXPECT_TRUE(rig.scheduler->find_room("den"));
  EXPECT_EQ(rig.overview().trouble, "");
  rig.run_for(3s);
  EXPECT_FALSE(rig.scheduler->find_room("den"));
  EXPECT_THAT(rig.storage.plans, IsEmpty());
  EXPECT_EQ(rig.overview().connections, 0U);
  EXPECT_GT(rig.overview().counters.ticks, 1800U);
}

TEST(OnDemand, TheFirstPlayersPasswordGuardsTheRoomAlsoAfterARestart) {
  Rig rig(on_demand());
  Rig::Peer& ada = rig.join({.room = "den", .password = "sesame"});
  EXPECT_EQ(rig.outcome(rig.connect({.room = "den"})).cause, Cause::wrong_password);
  rig.restart(on_demand());
  EXPECT_THAT(rig.scheduler->room_names(), ElementsAre("den"));
  EXPECT_EQ(rig.outcome(rig.connect({.room = "den"})).cause, Cause::wrong_password);
  EXPECT_TRUE(rig.run_until([&] { return ada->statistics().reconnections == 1; }));
}

TEST(OnDemand, ACrowdThatComesAtOnceIsSharedOutAndTheRestAreRefusedPastTheLimit) {
  ServerSetup setup = on_demand(2);
  setup.configure = [usual = setup.configure](config::Configuration& configuration) {
    usual(configuration);
    configuration.usual_room.game.max_players = Yard{}.max_players;
  };
  Rig rig(setup);
  for (int count = 0; count < 19; ++count) rig.connect({});
  rig.run_for(3s);
  EXPECT_THAT(rig.scheduler->room_names(), ElementsAre("room-1", "room-2"));
  std::map<Cause, int> causes;
  for (Rig::Peer& peer : rig.peers) ++causes[peer->status().cause];
  EXPECT_EQ(causes, (std::map<Cause, int>{{Cause::none, 16}, {Cause::full, 3}}));
}

TEST(OnDemand, AnOperatorsRoomNeedsAFreeName) {
  Rig rig;
  config::RoomPlan plan;
  EXPECT_THROW(rig.opener->open_room(plan, {}), server::RequestError);
  EXPECT_THROW(rig.in_room("mian", [](LiveRoom& /*live*/) {}), server::RequestError);
}

TEST(Draining, TakesBackOnlyThoseWithASeatAndMakesNoRoomUntilItIsLifted) {
  Rig rig(on_demand());
  rig.join({.room = "den", .name = "Ada", .seed = 1}).client.reset();
  rig.scheduler->set_draining(true);
  EXPECT_EQ(rig.overview().phase, Phase::draining);
  EXPECT_EQ(rig.outcome(rig.connect({.room = "den"})).cause, Cause::draining);
  EXPECT_EQ(rig.outcome(rig.connect({.room = "new"})).cause, Cause::draining);
  const std::string key = [] {
    net::Randomness randomness = net::Randomness::seeded(1);
    return net::KeyPair::generate(randomness).secret_text();
  }();
  EXPECT_EQ(rig.join({.name = "Ada", .key = key})->room(), "den");

  rig.scheduler->set_draining(false);
  EXPECT_EQ(rig.overview().phase, Phase::serving);
  EXPECT_EQ(rig.join({.room = "new"})->room(), "new");
}

TEST(Draining, AStopWaitsForEachRoomsRoundAndForNoEmptyRoom) {
  Rig rig(ServerSetup{.rooms = {{"busy", {}}, {"empty", {}}}});
  Rig::Peer& ada = rig.join({.room = "busy"});
  EXPECT_TRUE(rig.storage.prunes);
  rig.scheduler->stop_within(rig.now, 10min);
  EXPECT_FALSE(rig.storage.prunes);
  rig.run_for(30s);
  EXPECT_THAT(rig.scheduler->room_names(), ElementsAre("busy"));
  EXPECT_THAT(ada->take_chat().at(0).text, HasSubstr("when this round is over"));
  EXPECT_THROW(rig.scheduler->set_draining(false), server::RequestError);

  end_round(rig.world(), {.pause_s = 5});
  rig.run_for(4s);
  EXPECT_EQ(ada->status().state, client::State::playing);
  EXPECT_TRUE(rig.run_until([&] { return rig.scheduler->finished(); }, 3s));
  EXPECT_EQ(ada->status().cause, Cause::server_stopped);
  EXPECT_EQ(rig.storage.finished_worlds.size(), 2U);
  EXPECT_FALSE(rig.scheduler->failed());
}

TEST(Draining, AStopEndsAtItsEarliestLimitEvenInAPausedRoom) {
  Rig rig;
  Rig::Peer& ada = rig.join({});
  set_paused(rig, true);
  rig.scheduler->stop_within(rig.now, 20s);
  rig.scheduler->stop_within(rig.now, 10min);
  rig.run_for(19s);
  EXPECT_EQ(ada->status().state, client::State::playing);
  EXPECT_TRUE(rig.run_until([&] { return rig.scheduler->finished(); }, 3s));
  EXPECT_EQ(ada->status().cause, Cause::server_stopped);
}

TEST(SlowRooms, GiveUpTimeAndTellTheirPlayersWhileTheOthersKeepTheirRate) {
  Costly costly{100ms};
  Rig rig(
      ServerSetup{.rooms = {{"quick", {}}, {"slow-1", costly.yard()}, {"slow-2", costly.yard()}}});
  rig.join({.room = "quick"});
  Rig::Peer& ada = rig.join({.room = "slow-1"});
  rig.join({.room = "slow-2"});
  costly.rig = &rig;
  rig.run_for(2s);

  // There are as many slow rooms as workers, and still the quick room never waits for them.
  const server::TimeHistogram before = rig.status("quick").counters.lateness;
  EXPECT_NEAR(ticks_in(rig, "quick", 10s), 300, 1);
  EXPECT_LT(rig.status("quick").counters.lateness.sum_s - before.sum_s, 300 * 0.002);
  EXPECT_FALSE(rig.status("quick").overloaded);
  for (const char* room : {"slow-1", "slow-2"}) {
    EXPECT_NEAR(ticks_in(rig, room, 10s), 50, 2);
    EXPECT_TRUE(rig.status(room).overloaded);
    EXPECT_GT(rig.status(room).counters.ticks_lost, 0U);
  }
  EXPECT_EQ(ada->status().state, client::State::playing);
  const std::vector<shown::ChatLine> chat = ada->take_chat();
  ASSERT_EQ(chat.size(), 1U);
  EXPECT_THAT(chat[0].text, HasSubstr("cannot keep up"));

  costly.cost = {};
  rig.run_for(11s);
  EXPECT_FALSE(rig.status("slow-1").overloaded);
  EXPECT_NEAR(ticks_in(rig, "slow-1", 2s), 60, 1);
}

TEST(SlowRooms, AShortStallIsMadeUpInFull) {
  Costly costly{200ms};
  Rig rig(costly.yard());
  rig.join({});
  const net::Time start = rig.now;
  const Tick first = rig.world().tick();
  costly.rig = &rig;
  rig.run_until([&] { return rig.world().tick() > first; });
  costly.cost = {};
  rig.run_for(start + 2s - rig.now);
  EXPECT_NEAR(static_cast<double>(rig.world().tick() - first), 60, 1);
  EXPECT_EQ(rig.overview().counters.overruns, 1U);
  EXPECT_EQ(rig.overview().counters.ticks_lost, 0U);
}

TEST(SlowRooms, ARoomThatHangsMakesTheServerUnhealthyByName) {
  Costly costly{10min};
  Rig rig(ServerSetup{.rooms = {{"fine", {}}, {"stuck", costly.yard()}}});
  rig.join({.room = "fine"});
  rig.join({.room = "stuck"});
  costly.rig = &rig;
  EXPECT_NEAR(ticks_in(rig, "fine", 60s), 1800, 1);
  EXPECT_THAT(rig.overview().trouble, HasSubstr("room stuck has not ticked"));
}

TEST(Halting, PlayersStayAndAreToldAndTheMatchGoesOnOnceTheGameIsAdopted) {
  bool mended = false;
  const Yard yard{.think = [&](World& world, const Call& /*call*/) {
    if (world.tick().count != 300 || mended) return;
    world.destroy(world.controlled_by(world.seats().front()));
    throw std::logic_error("broken");
  }};
  Rig rig(ServerSetup{.rooms = {{"main", yard}}});
  Rig::Peer& ada = rig.join({.name = "Ada"});
  const EntityId entity = rig.entity(ada);
  rig.run_for(20s);
  EXPECT_EQ(rig.status("main").state, RoomState::halted);
  EXPECT_EQ(rig.status("main").failure, "broken");
  EXPECT_EQ(rig.status("main").tick.count, 299);
  EXPECT_TRUE(rig.world().alive(entity));
  EXPECT_EQ(ada->status().state, client::State::playing);
  EXPECT_THAT(ada->take_chat().at(0).text, HasSubstr("has halted"));
  EXPECT_TRUE(ada->timeline().halted);
  EXPECT_TRUE(rig.status("main").listing.halted);

  // Neither a newcomer nor an operator's resume runs the tick again.
  Rig::Peer& bob = rig.connect({.name = "Bob"});
  set_paused(rig, false);
  rig.run_for(60s);
  EXPECT_EQ(rig.overview().counters.failures, 1U);
  EXPECT_FALSE(rig.scheduler->finished());

  mended = true;
  rig.in_room("main", [](server::LiveRoom& room) { EXPECT_TRUE(room.adopt_change()); });
  EXPECT_NEAR(ticks_in(rig, "main", 2s), 60, 2);
  EXPECT_EQ(rig.room->match().world().seats().size(), 2U);
  EXPECT_TRUE(rig.room->match().world().alive(entity));
  EXPECT_GT(ada->snapshot().tick.count, 330);
  EXPECT_EQ(bob->status().state, client::State::playing);
  EXPECT_THAT(bob->take_chat().at(0).text, HasSubstr("has halted"));
  EXPECT_FALSE(ada->timeline().halted);
  EXPECT_FALSE(rig.status("main").listing.halted);
}

TEST(Failures, TheServerStopsOnceEveryConfiguredRoomHasFailed) {
  // It has state of its own, so that its last tick cannot be undone.
  const Yard breaking{.think = [calls = 0](World& world, const Call& /*call*/) mutable {
    if (++calls == 1) world.random("first", 0, 1);
    if (!world.seats().empty() && world.tick().count > 5) throw std::logic_error("broken");
  }};
  Rig rig(ServerSetup{.rooms = {{"a", breaking}, {"b", breaking}}});
  EXPECT_EQ(rig.outcome(rig.connect({.room = "a"})).cause, Cause::room_closed);
  rig.run_for(5s);
  EXPECT_EQ(rig.status("a").state, RoomState::failed);
  EXPECT_EQ(rig.overview().phase, Phase::serving);
  EXPECT_EQ(rig.outcome(rig.connect({})).cause, Cause::room_closed);
  EXPECT_TRUE(rig.run_until([&] { return rig.scheduler->finished(); }, 3s));
  EXPECT_TRUE(rig.scheduler->failed());
}

}  // namespace
}  // namespace sametick::testing
