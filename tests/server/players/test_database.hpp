#pragma once

#include <limits>

#include "server/players/player_store.hpp"
#include "tests/support/files.hpp"

namespace sametick::testing {

/// An empty database: a file of SQLite or, under `./dev test --postgres`, one in PostgreSQL.
class TestDatabase {
 public:
  /// What is to go wrong for one server's connections.
  struct Faults {
    static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

    /// After so many, every statement fails.
    std::uint64_t statements_left = unlimited;
    /// So many commits take effect, and are then said to have failed.
    std::uint64_t unconfirmed_commits = 0;
  };

  TestDatabase();
  TestDatabase(const TestDatabase&) = delete;
  TestDatabase& operator=(const TestDatabase&) = delete;
  ~TestDatabase();

  static bool is_postgres();
  /// As `--store` takes it.
  const std::string& address() const { return address_; }
  std::unique_ptr<players::Database> connect() const;
  /// A connection whose clock is `now`. The faults must outlive it.
  std::unique_ptr<players::Database> connect(Faults& faults) const;
  /// For the test's own looking and meddling.
  players::PlayerTables& tables();

  players::Time now;

 private:
  ScratchFolder scratch_;
  std::string name_;
  std::string address_;
  Faults no_faults_;
  std::optional<players::PlayerTables> tables_;
};

}  // namespace sametick::testing
