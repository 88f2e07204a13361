#include "tests/server/players/test_database.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "base/text/message.hpp"

namespace sametick::testing {
namespace {

using players::Database;

const char* socket_folder() { return std::getenv("SAMETICK_TEST_POSTGRES"); }

std::string url_of(const std::string& database) {
  return join_text("postgresql:///", database, "?user=sametick&host=", socket_folder());
}

class FaultyDatabase final : public Database {
 public:
  FaultyDatabase(std::unique_ptr<Database> real, TestDatabase::Faults& faults,
                 const players::Time& now)
      : real_(std::move(real)), faults_(faults), now_(now) {}

  void read(const std::string& sql, const Parameters& parameters,
            const RowReader& reader) override {
    count();
    real_->read(sql, parameters, reader);
    if (sql != "COMMIT" || faults_.unconfirmed_commits == 0) return;
    --faults_.unconfirmed_commits;
    throw players::StoreError("the answer to a commit was lost");
  }
  void begin() override {
    count();
    real_->begin();
  }
  void begin_alone() override {
    count();
    real_->begin_alone();
  }
  std::string_view locking_clause() const override { return real_->locking_clause(); }
  std::int64_t now_ms() override { return now_.time_since_epoch() / std::chrono::milliseconds(1); }

 private:
  void count() {
    if (faults_.statements_left == 0) throw players::StoreError("the database is cut off");
    --faults_.statements_left;
  }

  std::unique_ptr<Database> real_;
  TestDatabase::Faults& faults_;
  const players::Time& now_;
};

}  // namespace

TestDatabase::TestDatabase()
    : name_(join_text("\"", scratch_.path().filename().string(), "\"")),
      address_(is_postgres() ? url_of(scratch_.path().filename().string())
                             : "sqlite:" + (scratch_.path() / "test.sqlite").string()) {
  if (is_postgres()) players::open_postgres(url_of("postgres"))->run("CREATE DATABASE " + name_);
}

TestDatabase::~TestDatabase() {
  tables_.reset();
  try {
    if (is_postgres())
      players::open_postgres(url_of("postgres"))->run("DROP DATABASE " + name_ + " WITH (FORCE)");
  } catch (const players::StoreError& error) {
    ADD_FAILURE() << error.what();
  }
}

bool TestDatabase::is_postgres() { return socket_folder() != nullptr; }

std::unique_ptr<Database> TestDatabase::connect() const {
  return players::open_database(players::StoreAddress::parse(address_, {}));
}

std::unique_ptr<Database> TestDatabase::connect(Faults& faults) const {
  if (faults.statements_left == 0) throw players::StoreError("the database is cut off");
  std::unique_ptr<Database> real = connect();
  // No real power is cut, and thousands of syncs would take minutes.
  if (!is_postgres()) real->run("PRAGMA synchronous = OFF");
  return std::make_unique<FaultyDatabase>(std::move(real), faults, now);
}

players::PlayerTables& TestDatabase::tables() {
  if (!tables_) tables_.emplace(connect(no_faults_));
  return *tables_;
}

}  // namespace sametick::testing
