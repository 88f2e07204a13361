#pragma once

#include <gmock/gmock.h>

#include "tests/rig/stored_server.hpp"
#include "tests/server/players/test_database.hpp"

namespace sametick::testing {

using server::LiveRoom;
using ::testing::HasSubstr;

/// What varies among the versions of the game `bank`, each as Lua.
struct BankScript {
  std::string states = "gold = { default = 100, saved = true }";
  std::string on_leave;
  /// It runs for each `player` in every tick.
  std::string each_tick;
  std::string more;

  /// Players `give` gold to the next player, `put` it into the match's pot, and `take` that.
  std::string text() const;
};

/// A whole server of that game, on virtual time, with the rooms `main` and `side`.
class Bank {
 public:
  /// Servers with the same database share their key, as a fleet does.
  explicit Bank(TestDatabase& database, std::uint64_t seed = 1);

  void install(const BankScript& script);
  void start(StoredServer::Flags flags = {});
  void run_for(net::Duration duration);
  /// Whether the condition came true in time. The other bank, if there is one, runs too.
  bool run_until(const std::function<bool()>& condition, net::Duration limit = 40s);

  /// The first letter of the name chooses the key.
  Rig::Peer& connect(const std::string& name, const std::string& room = "main");
  /// Connects, and runs until the world has the player or the client is refused.
  Rig::Peer& join(const std::string& name, const std::string& room = "main");
  /// Makes a choice, and runs for three ticks.
  void choose(Rig::Peer& peer, const Name& choice, const List& arguments = {});
  /// Runs until the client's connection has ended, and gives the reason.
  std::string ending_of(Rig::Peer& peer);

  std::string id_of(const std::string& name) const;
  /// A state in a room's world, as text, or "absent".
  std::string seated(const std::string& name, const Name& state = "gold",
                     const std::string& room = "main");
  /// A state in the database, as JSON, or "absent".
  std::string stored(const std::string& name, const std::string& state = "gold");
  /// Runs until the store has answered.
  players::PlayerStore::Answer await(std::future<players::PlayerStore::Answer> answer);

  TestDatabase::Faults faults;
  StoredServer server;
  Bank* other = nullptr;

 private:
  TestDatabase& database_;
  std::string folder_;
};

/// A test of one such server.
class BankTest : public ::testing::Test {
 protected:
  void TearDown() override {
    if (HasFailure()) ADD_FAILURE() << bank.server.log();
  }

  TestDatabase database;
  Bank bank{database};
};

}  // namespace sametick::testing
