// The tables and the databases beneath them, with no room.

#include <gmock/gmock.h>

#include <thread>

#include "server/players/leaderboards.hpp"
#include "tests/server/players/test_database.hpp"

namespace sametick::testing {
namespace {

using players::PlayerTables;
using players::StoredStates;

class Tables : public ::testing::Test {
 protected:
  static saves::TickSaves gold_at(std::int64_t tick, const std::string& player, int gold) {
    return {.tick = {tick}, .changes = {{.identity = player, .state = "gold", .value = gold}}};
  }
  void lease(const std::string& player) {
    tables.lock_lease("g", player);
    tables.grant(match, player, player, true);
  }
  /// As in "1 a 50, 2 b* 40", where the star marks the viewer.
  std::string page(const std::string& viewer, std::uint32_t size, bool lowest_first = false) {
    auto pages =
        read_pages(tables, "g", {"fame", "gold", size, lowest_first}, {"a", "d", "g", "z"});
    std::string text;
    for (const Rank& rank : pages[viewer]) {
      text += (text.empty() ? "" : ", ") + std::to_string(rank.place) + " " + rank.name +
              (rank.is_you ? "* " : " ") + to_string(rank.value);
    }
    return text;
  }

  TestDatabase database;
  PlayerTables& tables = database.tables();
  const saves::MatchKey match{"m", "g", "main/1"};
};

TEST_F(Tables, ATickThatIsCommittedAgainChangesNothing) {
  lease("a");
  tables.commit_ticks(match, {0}, {2}, std::array{gold_at(1, "a", 1), gold_at(2, "a", 2)});
  tables.commit_ticks(match, {0}, {1}, std::array{gold_at(1, "a", 1)});
  EXPECT_EQ(tables.states_of("g", "a"), (StoredStates{{"gold", "2"}}));
  EXPECT_EQ(tables.last_tick_with_leases("m"), Tick{2});
}

TEST_F(Tables, NothingIsBuiltOnCommitsThatTheDatabaseHasLost) {
  lease("a");
  tables.commit_ticks(match, {0}, {1}, std::array{gold_at(1, "a", 1)});
  const auto result = tables.commit_ticks(match, {5}, {6}, std::array{gold_at(6, "a", 6)});
  EXPECT_EQ(result.refused_ticks, 1U);
  EXPECT_FALSE(result.leases.at("a"));
  EXPECT_EQ(tables.states_of("g", "a"), (StoredStates{{"gold", "1"}}));
}

TEST_F(Tables, AnyTextAndAnyNumberOfStatesComeBackAsTheyWent) {
  const std::string odd = "'); DROP TABLE sametick_states; -- $1 ?2 \\ \" é 🐉";
  std::vector<Field> fields{{"nil", {}}, {"text", odd + '\0' + "\n"}, {"wide", INT64_MIN}};
  for (int state = 1000; state < 1200; ++state)
    fields.push_back({"x" + std::to_string(state), state});
  tables.replace({odd, odd, odd});
  tables.write(odd, odd, fields);
  const std::vector<players::StoredPlayer> found = tables.find_by_name(odd);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].game, odd);
  EXPECT_EQ(players::fields_of(found[0].states), fields);
}

TEST_F(Tables, PagesAreTheTopAndTheRowsAroundAPlayer) {
  EXPECT_EQ(page("", 3), "");
  for (const auto& [name, gold] : StoredStates{{"a", "100"},
                                               {"b", "60"},
                                               {"c", "60"},
                                               {"d", "9"},
                                               {"e", "8"},
                                               {"f", "0"},
                                               {"g", "-5"},
                                               {"h", "null"}})
    tables.replace({"g", name, name, {{"gold", gold}}});
  tables.replace({"other game", "z", "z", {{"gold", "999"}}});
  EXPECT_EQ(page("", 4), "1 a 100, 2 c 60, 2 b 60, 4 d 9");
  EXPECT_EQ(page("a", 3), "1 a* 100, 2 c 60, 2 b 60");
  EXPECT_EQ(page("d", 3), "2 b 60, 4 d* 9, 5 e 8");
  EXPECT_EQ(page("d", 1), "4 d* 9");
  EXPECT_EQ(page("g", 3), "5 e 8, 6 f 0, 7 g* -5");
  EXPECT_EQ(page("g", 2, true), "1 g* -5, 2 f 0");
  EXPECT_EQ(page("z", 3), "");
}

TEST_F(Tables, ThoseOfANewerVersionAreRefused) {
  tables.database().run("UPDATE sametick_schema SET version = 2");
  EXPECT_THAT(
      [&] { PlayerTables{database.connect()}; },
      ::testing::ThrowsMessage<players::StoreError>(::testing::HasSubstr("use a newer Sametick")));
}

TEST_F(Tables, OfManyServersThatAskAtOnceOneGetsEachLease) {
  constexpr int players = 40;
  std::atomic<int> taken = 0;
  std::vector<std::jthread> servers;
  for (const char* id : {"m1", "m2", "m3", "m4"}) {
    servers.emplace_back([&, id] {
      PlayerTables own(database.connect());
      const players::Pass pass{own, {}, true, false, [](const std::string& holder) {
                                 return holder.empty() ? players::Holder::nobody
                                                       : players::Holder::playing;
                               }};
      for (int number = 0; number < players; ++number) {
        const std::string player = std::to_string(number);
        own.database().begin();
        if (pass.take_lease("g", player, id, false) == players::Pass::Outcome::taken) {
          own.grant({id, "g"}, player, player, false);
          ++taken;
        }
        own.database().commit();
      }
    });
  }
  servers.clear();
  EXPECT_EQ(taken, players);
}

TEST(Sqlite, ABackupHoldsWhatWasCommittedAndTakesThePlaceOfAMissingFile) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const fs::path file = folder.path() / "players.sqlite";
  EXPECT_FALSE(players::back_up_sqlite(file));
  {
    PlayerTables tables(players::open_sqlite(file));
    tables.replace({"g", "a", "a", {{"gold", "1"}}});
    tables.database().begin();
    tables.write("g", "a", {{"gold", 2}});
    EXPECT_EQ(players::back_up_sqlite(file), folder.path() / "players.backup.sqlite");
    tables.database().commit();
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) {
      EXPECT_EQ(entry.status().permissions(), fs::perms::owner_read | fs::perms::owner_write)
          << entry.path();
    }
  }
  EXPECT_EQ(PlayerTables(players::open_sqlite(file)).states_of("g", "a").at("gold"), "2");
  fs::remove(file);
  EXPECT_EQ(PlayerTables(players::open_sqlite(file)).states_of("g", "a").at("gold"), "1");
}

}  // namespace
}  // namespace sametick::testing
