// One player is in one room at a time, on one server or on two.

#include "tests/server/players/bank.hpp"

namespace sametick::testing {
namespace {

using Leases = BankTest;

TEST_F(Leases, TheNewerJoinWinsAndGetsWhatTheOlderRoomSavedAsThePlayerLeft) {
  bank.install({.on_leave = "player.gold = player.gold + 1"});
  bank.start();
  Rig::Peer& first = bank.join("ann");
  bank.choose(first, "put", {30});
  const net::Time asked_at = bank.server.rig.now;
  bank.join("ann", "side");
  EXPECT_LT(bank.server.rig.now - asked_at, 1s);
  EXPECT_THAT(bank.ending_of(first), HasSubstr("you have joined another room"));
  EXPECT_EQ(bank.seated("ann"), "absent");
  EXPECT_EQ(bank.seated("ann", "gold", "side"), "71");
}

TEST_F(Leases, OneKeyHasOneSeatInARoomWhateverNameItGives) {
  bank.start();
  Rig::Peer& first = bank.join("ann");
  bank.choose(first, "put", {30});
  Rig::Peer& second = bank.join("alias");
  bank.ending_of(first);
  EXPECT_EQ(first->status().cause, client::Cause::replaced);
  EXPECT_EQ(field(second->player_states(), "gold"), Value(70));
  EXPECT_EQ(bank.server.rig.status("main").listing.players, 1U);
}

TEST_F(Leases, OneWhoLeavesAndComesBackAtOnceGetsWhatTheLeavingSaved) {
  bank.install({.on_leave = "player.gold = player.gold + 1"});
  bank.start();
  for (int visit = 0; visit < 5; ++visit) {
    Rig::Peer& ann = bank.join("ann");
    EXPECT_EQ(bank.seated("ann"), std::to_string(100 + visit));
    ann->leave();
    // Neither the disk nor the store gets a turn before the next join.
    bank.server.rig.run_for(150ms);
  }
}

TEST_F(Leases, APausedRoomLetsGoAndThenIgnoresWhatThatPlayerHadChosen) {
  bank.start();
  Rig::Peer& ann = bank.join("ann");
  Rig::Peer& bob = bank.join("bob");
  bank.server.operate([](LiveRoom& live) { live.room().set_paused(true); });
  bank.choose(ann, "put", {30});
  bank.choose(bob, "put", {5});
  bank.join("ann", "side");
  EXPECT_EQ(bank.seated("ann", "gold", "side"), "100");
  bank.server.operate([](LiveRoom& live) { live.room().set_paused(false); });
  bank.run_for(2s);
  EXPECT_EQ(bank.server.state("pot"), "5");
  EXPECT_EQ(bank.stored("bob"), "95");
  EXPECT_EQ(bank.stored("ann"), "100");
}

TEST_F(Leases, AnOperatorsChangeTurnsThePlayerOutAndIsNotOverwritten) {
  bank.install({.on_leave = "player.gold = 1"});
  bank.start();
  Rig::Peer& ann = bank.join("ann");
  EXPECT_EQ(
      bank.await(bank.server.store->replace({"bank", bank.id_of("ann"), "ann", {{"gold", "555"}}}))
          .failure,
      "");
  EXPECT_THAT(bank.ending_of(ann), HasSubstr("the host has changed your saved data"));
  bank.join("ann");
  EXPECT_EQ(bank.seated("ann"), "555");
  EXPECT_EQ(bank.await(bank.server.store->remove("bank", bank.id_of("ann"))).failure, "");
  bank.run_for(2s);
  EXPECT_THAT(database.tables().find_by_id(bank.id_of("ann")), ::testing::IsEmpty());
  EXPECT_EQ(bank.stored("ann"), "absent");
}

class TwoServers : public BankTest {
 protected:
  TwoServers() {
    for (Bank* each : {&bank, &second}) {
      each->server.store_settings.is_shared = true;
      each->start();
    }
    bank.other = &second;
    second.other = &bank;
  }

  Bank second{database, 2};
};

TEST_F(TwoServers, APlayerMovesFromOneToTheOtherWithAllThatWasSaved) {
  Rig::Peer& ann = bank.join("ann");
  bank.run_for(60s);
  bank.choose(ann, "put", {30});
  const net::Time asked_at = second.server.rig.now;
  second.join("ann");
  EXPECT_LT(second.server.rig.now - asked_at, 1s);
  EXPECT_EQ(second.seated("ann"), "70");
  EXPECT_THAT(bank.ending_of(ann), HasSubstr("you have joined another room"));
}

TEST_F(TwoServers, OfTwoJoinsThatWaitTheLaterWins) {
  bank.join("ann");
  bank.server.kill();
  Rig::Peer& earlier = second.connect("ann", "side");
  second.run_for(2s);
  second.join("ann");
  EXPECT_EQ(second.seated("ann"), "100");
  EXPECT_THAT(second.ending_of(earlier), HasSubstr("you have joined another room since"));
}

TEST_F(TwoServers, AStaleWriteVoidsAllThatIsBuiltOnItAndNothingElse) {
  Rig::Peer& ann = bank.join("ann");
  Rig::Peer& bob = bank.join("bob");
  bank.join("cat");
  Rig::Peer& dan = bank.join("dan");
  bank.run_for(1s);
  bank.faults.statements_left = 0;
  bank.choose(ann, "give", {30});
  bank.choose(bob, "give", {120});
  bank.choose(dan, "put", {9});

  const net::Time asked_at = second.server.rig.now;
  second.choose(second.join("ann"), "put", {1});
  EXPECT_GT(second.server.rig.now - asked_at, 10s);
  bank.faults = {};
  bank.run_for(4s);
  EXPECT_THAT(bank.ending_of(ann), HasSubstr("in use in another room"));
  EXPECT_EQ(bank.stored("ann"), "99");
  EXPECT_EQ(bank.seated("bob"), "100");
  EXPECT_EQ(bank.seated("cat"), "100");
  EXPECT_EQ(bank.stored("dan"), "91");
  EXPECT_EQ(bank.server.store->metrics().refused_ticks, 2U);

  bank.choose(bob, "give", {10});
  bank.run_for(1s);
  EXPECT_EQ(bank.stored("cat"), "110");
}

TEST_F(TwoServers, VoidingEndsEvenIfEveryTickChangesEveryPlayer) {
  bank.install({.each_tick = "player.gold = player.gold + 1"});
  bank.start({{"fresh", "true"}});
  for (const char* name : {"ann", "bob", "cat"}) bank.join(name);
  bank.faults.statements_left = 0;
  second.join("ann");
  bank.faults = {};
  bank.run_for(5s);
  const std::uint64_t refused = bank.server.store->metrics().refused_ticks;
  EXPECT_GT(refused, 100U);
  bank.run_for(10s);
  EXPECT_EQ(bank.server.store->metrics().refused_ticks, refused);
  EXPECT_NEAR(std::stoi(bank.stored("bob")), std::stoi(bank.seated("bob")), 10);
}

TEST_F(TwoServers, AfterAnOutageOfTheStoreNoLeaseIsTakenBeforeItsHolderCanRenewIt) {
  Rig::Peer& ann = bank.join("ann");
  second.join("bob");
  bank.faults.statements_left = second.faults.statements_left = 0;
  bank.choose(ann, "put", {30});
  bank.run_for(60s);
  second.faults = {};
  second.run_for(2s);
  second.connect("ann");
  second.run_for(3s);
  bank.faults = {};
  second.run_for(3s);
  EXPECT_EQ(second.seated("ann"), "70");
}

TEST_F(TwoServers, ARecoveredRoomGivesUpThePlayerWhoHasMovedOn) {
  Rig::Peer& ann = bank.join("ann");
  bank.join("bob");
  bank.run_for(1s);
  bank.faults.statements_left = 0;
  bank.choose(ann, "give", {30});
  bank.run_for(1s);
  bank.server.kill();
  ann.client.reset();
  Rig::Peer& moved = second.join("ann");
  bank.faults = {};
  bank.start();
  bank.run_for(3s);
  EXPECT_FALSE(moved->status().over());
  EXPECT_EQ(bank.seated("ann"), "absent");
  EXPECT_EQ(bank.seated("bob"), "100");
  EXPECT_EQ(bank.stored("bob"), "100");
}

}  // namespace
}  // namespace sametick::testing
