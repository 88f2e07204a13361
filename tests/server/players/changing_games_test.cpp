// Saved players meet other versions of their game, as they join and while they are seated.

#include "tests/server/players/bank.hpp"

namespace sametick::testing {
namespace {

const BankScript silver_version{.states = "silver = { default = 0, saved = true }",
                                .more = R"(game.migrate(function(entity)
  local states = entity.states
  if entity.kind == "player" and states.gold then states.silver, states.gold = states.gold * 10, nil end
end))"};

class ChangingGames : public BankTest {
 protected:
  void store(const std::string& name, players::StoredStates states) {
    database.tables().replace({"bank", bank.id_of(name), name, std::move(states)});
  }
  std::string adopt(const BankScript& script) {
    bank.install(script);
    std::string error = bank.server.operate([](LiveRoom& live) { live.adopt_change(); });
    bank.run_for(2s);
    return error;
  }
};

TEST_F(ChangingGames, AJoinMigratesOnceAndWhatIsNotDeclaredIsKept) {
  store("ann", {{"gold", "7"}, {"hat", "true"}});
  bank.install(silver_version);
  bank.start();
  for (int visit = 0; visit < 2; ++visit) {
    Rig::Peer& ann = bank.join("ann");
    EXPECT_EQ(bank.seated("ann", "silver"), "70");
    ann->leave();
    bank.run_for(1s);
  }
  EXPECT_EQ(database.tables().states_of("bank", bank.id_of("ann")),
            (players::StoredStates{{"hat", "true"}, {"silver", "70"}}));
}

TEST_F(ChangingGames, AMigrationThatFailsOnDataThatIsUpToDateLocksNobodyOut) {
  store("ann", {{"silver", "70"}, {"hat", "true"}});
  bank.install(
      {.states = silver_version.states,
       .more = "game.migrate(function(old) old.states.silver = old.states.gold * 10 end)"});
  bank.start();
  bank.join("ann");
  EXPECT_EQ(bank.seated("ann", "silver"), "70");
}

TEST_F(ChangingGames, DataThatDoesNotFitOrCannotBeReadRefusesThePlayerAndStaysAsItIs) {
  store("ann", {{"gold", "true"}});
  store("bob", {{"gold", "1"}});
  database.tables().database().run("UPDATE sametick_states SET value = '{' WHERE value = '1'");
  bank.start();
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(bank.ending_of(bank.connect("ann")),
                HasSubstr("your saved data does not fit the game"));
    EXPECT_GT(bank.server.rig.logged("does not fit the game: state \"gold\""), 0U);
    EXPECT_THAT(bank.ending_of(bank.connect("bob")), HasSubstr("\"gold\" cannot be read"));
  }
  EXPECT_FALSE(bank.join("cat")->status().over());
  EXPECT_EQ(bank.stored("ann"), "true");
  EXPECT_EQ(bank.stored("bob"), "{");
  EXPECT_EQ(bank.server.rig.logged("who has not joined"), 0U);
}

TEST_F(ChangingGames, AnAdoptedMigrationReachesTheStore) {
  bank.start();
  bank.choose(bank.join("ann"), "put", {30});
  EXPECT_EQ(adopt(silver_version), "");
  EXPECT_EQ(bank.seated("ann", "silver"), "700");
  EXPECT_EQ(database.tables().states_of("bank", bank.id_of("ann")),
            (players::StoredStates{{"silver", "700"}}));
}

TEST_F(ChangingGames, AStateThatBecomesSavedKeepsItsValueAndOneKeyKeepsOneSeat) {
  bank.install({.states = "gold = 100", .on_leave = "player.gold = 1"});
  bank.start();
  bank.choose(bank.join("ann"), "put", {30});
  Rig::Peer& alias = bank.join("alias");
  EXPECT_EQ(adopt({.on_leave = "player.gold = 1"}), "");
  EXPECT_THAT(bank.ending_of(alias), HasSubstr("one seat for each player's key"));
  EXPECT_EQ(bank.seated("ann"), "70");
  EXPECT_EQ(bank.stored("ann"), "70");
}

TEST_F(ChangingGames, AStateThatIsDeclaredAgainGetsTheValueThatWasKept) {
  store("ann", {{"gems", "12"}});
  bank.start();
  bank.choose(bank.join("ann"), "put", {30});
  EXPECT_EQ(adopt({.states = BankScript{}.states + ", gems = { default = 0, saved = true }"}), "");
  EXPECT_EQ(bank.seated("ann", "gems"), "12");
  EXPECT_EQ(bank.seated("ann"), "70");
}

TEST_F(ChangingGames, NothingIsAdoptedUnderPlayersWhileTheStoreFails) {
  bank.start();
  Rig::Peer& ann = bank.join("ann");
  bank.faults.statements_left = 0;
  bank.run_for(1s);
  EXPECT_THAT(adopt(silver_version), HasSubstr("the store of saved players fails"));
  bank.choose(ann, "put", {30});
  EXPECT_EQ(bank.seated("ann"), "70");
}

}  // namespace
}  // namespace sametick::testing
