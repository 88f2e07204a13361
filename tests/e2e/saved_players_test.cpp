// Real servers save their players, and an operator looks after the data.

#include <csignal>

#include "tests/e2e/hosted.hpp"
#include "tests/server/players/test_database.hpp"

namespace sametick::testing {
namespace {

class SavedPlayers : public Hosted {
 protected:
  SavedPlayers() {
    folder.write("purse/maps/m.txt", "...");
    folder.write("purse/game.lua", R"(game.about { api = 1, id = "purse" }
      game.player { states = { gold = { default = 0, saved = true } } }
      game.choice("earn", { run = function(player) player.gold = player.gold + 5 end }))");
  }

  void serve(std::optional<Served>& served, const std::string& data, Words flags = {}) const {
    flags.insert(flags.end(), {"--game", folder.path() / "purse", "--key", std::string(64, '7')});
    served.emplace(folder.path() / data, flags);
  }

  static Value gold_of(const client::Client& client) {
    const std::vector<Field> states = client.player_states();
    return states.empty() ? Value{} : states.front().value;
  }

  /// Returns once the player is in the world, or never will be.
  client::Client& enter(const Served& served) {
    client::Client& client =
        driver.connect(client::Destination::parse(served.address()).resolve(),
                       {.name = "Änn \"x\"", .key = std::string(64, '1'), .reconnect_timeout = {}});
    until([&] { return client.status().over() || gold_of(client).is_set(); });
    return client;
  }

  Json saved(const Served& served) const {
    return Json::parse(served.admin({"saved", "Änn \"x\"", "--json"}).out, nullptr, false);
  }

  /// Returns once the store has it.
  void earn(const Served& served, client::Client& client, int total) {
    client.choose("earn");
    EXPECT_TRUE(until([&] {
      const Json shown = saved(served);
      return shown.is_object() && shown["games"]["purse"]["states"].value("gold", 0) == total;
    }));
  }
};

TEST_F(SavedPlayers, TheyOutlastAKillAndAFreshStartWithNoSetUp) {
  serve(server, "data");
  earn(*server, enter(*server), 5);
  EXPECT_GE(metric("sametick_store_saved_ticks_total"), 1);
  EXPECT_EQ(metric("sametick_store_failing"), 0);
  serve(server, "data", {"--fresh"});
  client::Client& ann = enter(*server);
  EXPECT_EQ(gold_of(ann), Value(5));
  // A stop commits what has only just happened.
  ann.choose("earn");
  ASSERT_TRUE(until([&] { return gold_of(ann) == Value(10); }));
  EXPECT_EQ(stop().status, 0);
  players::PlayerTables tables(players::open_sqlite(server->data / "players.sqlite"));
  EXPECT_EQ(tables.find_by_name("Änn \"x\"").at(0).states.at("gold"), "10");
}

TEST_F(SavedPlayers, AnOperatorExportsDeletesAndImportsThem) {
  const TestDatabase database;
  serve(server, "data", {"--store", database.address()});
  earn(*server, enter(*server), 5);
  const std::string id = saved(*server)["saved_player"];
  EXPECT_THAT(server->admin({"saved", id}).out, ::testing::ContainsRegex("gold +5"));
  const std::string file = folder.path() / "ann.json";
  EXPECT_EQ(server->admin({"export", id, file}).status, 0);
  EXPECT_EQ(server->admin({"export", id, folder.path() / "purse/game.lua"}).status, 2);

  EXPECT_THAT(server->admin({"delete", id, "--game", "other"}).err, HasSubstr("saved nothing"));
  EXPECT_EQ(server->admin({"delete", id}).status, 0);
  EXPECT_THAT(server->admin({"saved", id}).err, HasSubstr("no saved player"));

  // It is larger than any other request may be.
  Json large = Json::parse(file_bytes(file));
  large["games"]["purse"]["states"]["diary"] = std::string(200'000, 'x');
  EXPECT_EQ(server->admin({"import", folder.write("large.json", large.dump())}).err, "");
  EXPECT_EQ(saved(*server), large);
  EXPECT_EQ(gold_of(enter(*server)), Value(5));

  large["games"]["purse"]["states"][std::string(40, 'n')] = 1;
  EXPECT_EQ(call("PUT", "/v1/saved/" + id, large).status, 400);
  EXPECT_EQ(call("PUT", "/v1/saved/ann", Json::parse(file_bytes(file))).status, 400);
  EXPECT_THAT(server->admin({"import", folder.path() / "purse/game.lua"}).err,
              HasSubstr("no export of a player"));
  EXPECT_EQ(send({"GET", "/v1/saved/" + id}).status, 401);
}

TEST_F(SavedPlayers, ABackupOfARunningServerBringsThemBack) {
  serve(server, "data");
  client::Client& ann = enter(*server);
  earn(*server, ann, 5);
  ASSERT_EQ(server->admin({"backup"}).status, 0);
  earn(*server, ann, 10);
  const std::string copy = R"(mkdir "$2" && tar -C "$1" --exclude './players.sqlite*' -cf - . |
    tar -C "$2" -xf -)";
  ASSERT_EQ(
      Child("/bin/sh", {"-c", copy, "sh", server->data, folder.path() / "copy"}).wait().status, 0);
  // The copied recording brings the store up to date.
  serve(server, "copy", {"--fresh"});
  EXPECT_EQ(gold_of(enter(*server)), Value(10));
}

TEST_F(SavedPlayers, AStoreThatCannotBeReachedRefusesThemAndNoPasswordIsShown) {
  const std::string url = "postgresql://u:hush-hush@/db?host=" + folder.path().string();
  serve(server, "data", {"--store", url});
  EXPECT_THAT(enter(*server).status().message, HasSubstr("cannot reach its store"));
  EXPECT_EQ(metric("sametick_store_failing"), 1);
  const Exited refused = server->admin({"saved", "ann"});
  EXPECT_THAT(refused.err, HasSubstr("the store of saved players fails"));
  const Exited stopped = stop();
  EXPECT_EQ(stopped.status, 0);
  EXPECT_THAT(stopped.err, HasSubstr("THE STORE OF SAVED PLAYERS FAILS"));
  EXPECT_THAT(stopped.err + refused.err, Not(HasSubstr("hush")));
}

TEST_F(SavedPlayers, TheyMoveBetweenTwoServersEvenIfOneHasDied) {
  const TestDatabase database;
  std::optional<Served> second;
  serve(server, "one", {"--store", database.address()});
  serve(second, "two", {"--store", database.address()});
  client::Client& first_visit = enter(*server);
  first_visit.choose("earn");
  ASSERT_TRUE(until([&] { return gold_of(first_visit) == Value(5); }));
  client::Client& second_visit = enter(*second);
  EXPECT_EQ(gold_of(second_visit), Value(5));
  EXPECT_TRUE(until([&] { return first_visit.status().over(); }));
  earn(*second, second_visit, 10);

  second->child.signal(SIGKILL);
  second->child.wait();
  // This stands in for the wait until the lease has run out, by the database's own clock.
  database.connect()->run("UPDATE sametick_matches SET expires_ms = expires_ms - 14000");
  EXPECT_EQ(gold_of(enter(*server)), Value(10));
}

}  // namespace
}  // namespace sametick::testing
