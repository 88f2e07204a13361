// One server saves its players through visits, restarts, crashes and failures of the store.

#include "sim/replay/verify.hpp"
#include "tests/server/players/bank.hpp"

namespace sametick::testing {
namespace {

class Saving : public BankTest {
 protected:
  void seat_two(const StoredServer::Flags& flags = {}) {
    bank.start(flags);
    ann = &bank.join("ann");
    bob = &bank.join("bob");
    bank.run_for(1s);
  }
  void cut_off_store() { bank.faults.statements_left = 0; }
  std::size_t unsaved_files() const {
    return static_cast<std::size_t>(
        std::ranges::count(bank.server.folder.recordings(), true, &StoredRecording::unsaved));
  }

  Rig::Peer* ann = nullptr;
  Rig::Peer* bob = nullptr;
};

TEST_F(Saving, DataFollowsTheKeyAndNotTheName) {
  seat_two();
  bank.choose(*ann, "give", {30});
  (*ann)->leave();
  bank.join("annabel", "side");
  EXPECT_EQ(bank.seated("ann", "gold", "side"), "70");
  bank.server.rig.connect({.room = "main", .name = "ann"});
  bank.run_for(1s);
  EXPECT_EQ(field(bank.server.rig.peers.back()->player_states(), "gold"), Value(100));
}

TEST_F(Saving, AGameThatSavesNothingNeverOpensTheStore) {
  bank.server.store_settings.connect = []() -> std::unique_ptr<players::Database> {
    throw players::StoreError("it was opened");
  };
  bank.install({.states = "gold = 100"});
  seat_two();
  bank.choose(*ann, "give", {30});
  bank.run_for(2s);
  EXPECT_EQ(bank.seated("bob"), "130");
  EXPECT_EQ(bank.server.store->metrics().failures, 0U);
  EXPECT_EQ(unsaved_files(), 0U);
}

TEST_F(Saving, NoTickIsCommittedBeforeItIsOnTheDisk) {
  seat_two();
  bank.server.stalled = true;
  bank.choose(*ann, "give", {30});
  bank.run_for(5s);
  EXPECT_EQ(bank.seated("ann"), "70");
  EXPECT_EQ(bank.stored("ann"), "100");
  bank.server.stalled = false;
  bank.run_for(100ms);
  EXPECT_EQ(bank.stored("ann"), "70");
  EXPECT_EQ(bank.stored("bob"), "130");
}

TEST_F(Saving, WithNoRecordingOrOneThatHasStoppedTicksAreCommittedAsTheyCome) {
  seat_two({{"record", "false"}});
  bank.choose(*ann, "give", {30});
  EXPECT_EQ(bank.stored("bob"), "130");
  bank.server.stop();

  bank.start();
  ASSERT_TRUE(
      bank.run_until([&] { return bank.seated("bob") == "130" && bank.seated("ann") == "70"; }));
  bank.run_for(1s);
  bank.server.disk.failure_percent = 100;
  bank.run_for(1s);
  bank.choose(*ann, "give", {5});
  EXPECT_EQ(bank.stored("bob"), "135");
  // The recording is now behind the store, and must not win over it.
  bank.server.kill();
  bank.server.disk.failure_percent = 0;
  bank.start();
  bank.run_for(1s);
  EXPECT_EQ(bank.seated("bob"), "135");
  EXPECT_EQ(bank.stored("bob"), "135");
}

TEST_F(Saving, WhatWaitedInTheRecordingIsCommittedOnceWhateverTheNextServerRuns) {
  for (const char* flag : {"run_empty", "fresh"}) {
    seat_two();
    const std::string before = bank.seated("ann");
    cut_off_store();
    bank.choose(*ann, "put", {7});
    (*ann)->leave();
    (*bob)->leave();
    bank.run_for(2s);
    // The store stays away for one more start.
    bank.start({{flag, "true"}});
    bank.run_for(2s);
    bank.faults = {.unconfirmed_commits = 3};
    bank.start({{flag, "true"}});
    bank.run_for(5s);
    EXPECT_EQ(bank.stored("ann"), std::to_string(std::stoi(before) - 7)) << flag;
    bank.server.stop();
    EXPECT_EQ(unsaved_files(), 0U);
  }
}

TEST_F(Saving, TheSizeLimitSparesFilesThatTheStoreStillNeeds) {
  bank.server.limits = {.total_bytes = 1, .file_bytes = 1};
  seat_two();
  cut_off_store();
  for (int count = 0; count < 60; ++count) {
    bank.choose(*ann, "give");
    bank.run_for(2s);
  }
  EXPECT_GT(unsaved_files(), 4U);
  bank.faults = {};
  bank.start();
  bank.run_for(1s);
  EXPECT_EQ(bank.stored("bob"), "160");
  bank.run_for(120s);
  EXPECT_LE(unsaved_files(), 3U);
  EXPECT_LE(bank.server.folder.recordings().size(), 4U);
}

TEST_F(Saving, AFailingStoreRefusesNewPlayersWhileTheOthersGoOn) {
  seat_two();
  cut_off_store();
  EXPECT_THAT(bank.ending_of(bank.connect("cat")), HasSubstr("cannot reach its store"));
  EXPECT_THAT(bank.ending_of(bank.connect("cat", "side")), HasSubstr("cannot reach its store"));
  EXPECT_EQ(bank.seated("cat"), "absent");
  bank.choose(*ann, "give", {30});
  bank.run_for(60s);
  EXPECT_EQ(bank.seated("bob"), "130");
  EXPECT_EQ(bank.server.store->metrics().waiting_changes, 2U);
  EXPECT_EQ(bank.server.rig.logged("THE STORE OF SAVED PLAYERS FAILS"), 1U);

  bank.faults = {};
  bank.run_for(2s);
  EXPECT_EQ(bank.stored("bob"), "130");
  EXPECT_FALSE(bank.join("cat")->status().over());
}

TEST_F(Saving, ARoomStandsStillOnceTooManyChangesWaitAndLosesNone) {
  std::string states = "gold = { default = 100, saved = true }";
  for (int state = 0; state < 50; ++state)
    states += ", s" + std::to_string(state) + " = { default = 0, saved = true }";
  bank.install({.states = states,
                .each_tick = "for state = 0, 49 do player['s' .. state] = world.tick end"});
  seat_two({{"record", "false"}});
  cut_off_store();
  bank.server.operate([](LiveRoom& live) { live.room().step(6000); });
  ASSERT_TRUE(bank.run_until(
      [&] { return bank.server.rig.status("main").state == server::RoomStatus::State::waiting; }));
  const Tick held_at = bank.server.rig.status("main").tick;
  bank.run_for(2s);
  EXPECT_EQ(bank.server.rig.status("main").tick, held_at);
  EXPECT_LT(bank.server.store->metrics().waiting_changes,
            saves::StoreLink::most_waiting_changes + 100);
  EXPECT_THAT((*ann)->take_chat().back().text, HasSubstr("waits for the server's store"));
  bank.faults = {};
  bank.run_for(5s);
  EXPECT_GT(bank.server.rig.status("main").tick, held_at);
  EXPECT_EQ(bank.stored("ann", "s49"), bank.seated("ann", "s49"));
}

TEST_F(Saving, AResumedRoomWaitsForTheStoreBeforeItsFirstTick) {
  seat_two();
  bank.server.stop();
  cut_off_store();
  bank.start();
  const Tick resumed_at = bank.server.rig.status("main").tick;
  bank.run_for(5s);
  EXPECT_EQ(bank.server.rig.status("main").state, server::RoomStatus::State::waiting);
  EXPECT_EQ(bank.server.rig.status("main").tick, resumed_at);
  bank.faults = {};
  bank.run_for(3s);
  bank.choose(*ann, "give", {30});
  EXPECT_EQ(bank.seated("bob"), "130");
}

TEST_F(Saving, TheTickThatHaltsARoomSavesNothing) {
  seat_two();
  bank.choose(*ann, "give", {30});
  bank.choose(*ann, "hang");
  bank.run_for(1s);
  ASSERT_EQ(bank.server.rig.status("main").state, server::RoomStatus::State::halted);
  EXPECT_EQ(bank.server.operate([](LiveRoom& live) { live.adopt_change(); }), "");
  bank.run_for(2s);
  EXPECT_EQ(bank.stored("ann"), "70");
  EXPECT_EQ(bank.seated("ann"), "70");
}

TEST_F(Saving, ARestartedMatchKeepsTheDataAndARestoredOneDoesNotBringBackTheOld) {
  seat_two();
  bank.choose(*ann, "give", {30});
  EXPECT_EQ(bank.server.operate([](LiveRoom& live) { live.restart(); }), "");
  bank.run_for(1s);
  EXPECT_EQ(bank.seated("ann"), "70");
  bank.choose(*ann, "give", {20});
  EXPECT_EQ(bank.server.operate([](LiveRoom& live) { live.restore(""); }), "");
  bank.run_for(2s);
  EXPECT_EQ(bank.seated("ann"), "50");
  EXPECT_EQ(bank.stored("ann"), "50");
}

TEST_F(Saving, ARestoredMatchDoesNotBringBackAPlayerWhoWasDeleted) {
  seat_two();
  EXPECT_EQ(bank.server.operate([](LiveRoom& live) { live.restart(); }), "");
  bank.run_for(1s);
  EXPECT_EQ(bank.await(bank.server.store->remove("bank", bank.id_of("ann"))).failure, "");
  EXPECT_EQ(bank.server.operate([](LiveRoom& live) { live.restore(""); }), "");
  bank.run_for(2s);
  EXPECT_TRUE(database.tables().find_by_id(bank.id_of("ann")).empty());
  EXPECT_EQ(bank.stored("bob"), "100");
}

TEST_F(Saving, PagesOfALeaderboardComeOnlyWhenTheyChangeAndRecordingsVerifyWithNoStore) {
  bank.install({.more = "game.leaderboard('fame', { state = 'gold', size = 2 })"});
  seat_two();
  bank.choose(*ann, "give", {30});
  bank.run_for(4s);
  EXPECT_THAT(bank.server.state("fame"), ::testing::ContainsRegex("bob.*130.*ann.*70"));
  EXPECT_THAT(bank.seated("ann", "fame"), ::testing::ContainsRegex("bob.*false.*ann.*true"));
  const Tick settled_at = bank.server.rig.status("main").tick;
  // A join has the board read again, and changes none of these pages.
  database.tables().replace({"bank", bank.id_of("cat"), "cat", {{"gold", "null"}}});
  bank.join("cat", "side");
  bank.run_for(20s);
  bank.server.stop();

  std::size_t pages = 0;
  for (const StoredRecording& file : bank.server.folder.recordings_of("main")) {
    const replay::Recording recording(bank.server.disk.read(file.path));
    EXPECT_TRUE(replay::verify(recording).ok());
    for (replay::Cursor cursor(recording); !cursor.at_end();) {
      cursor.advance();
      for (const Command& command : cursor.commands()) {
        if (!std::holds_alternative<SetRanks>(command)) continue;
        ++pages;
        EXPECT_LE(cursor.tick(), settled_at);
      }
    }
  }
  EXPECT_GE(pages, 3U);
}

}  // namespace
}  // namespace sametick::testing
