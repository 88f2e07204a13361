#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/text/ascii.hpp"
#include "base/text/utf8.hpp"
#include "server/players/database.hpp"

namespace sametick::players {
namespace {

class PostgresDatabase final : public Database {
 public:
  explicit PostgresDatabase(const std::string& url) {
    // The URL overrides the settings before it.
    const std::array<const char*, 5> keys{"connect_timeout", "fallback_application_name", "dbname",
                                          "client_encoding", nullptr};
    const std::array<const char*, 5> values{"5", "sametick", url.c_str(), "UTF8", nullptr};
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    if (PQstatus(connection()) != CONNECTION_OK || PQsetnonblocking(connection(), 1) != 0) refuse();
    PQsetNoticeProcessor(connection(), [](void* /*argument*/, const char* /*notice*/) {}, nullptr);
    const std::string encoding = run("SHOW server_encoding").at(0).at(0);
    if (encoding != "UTF8" && encoding != "SQL_ASCII")
      throw StoreError("PostgreSQL: the database needs the encoding UTF8, and has " + encoding);
  }

  void read(const std::string& sql, const Parameters& parameters,
            const RowReader& reader) override {
    std::vector<const char*> texts;
    texts.reserve(parameters.size());
    for (const std::optional<std::string>& text : parameters)
      texts.push_back(text ? text->c_str() : nullptr);
    if (PQsendQueryParams(connection(), sql.c_str(), static_cast<int>(texts.size()), nullptr,
                          texts.data(), nullptr, nullptr, 0) == 0)
      refuse();
    // A leaderboard may have millions of rows.
    PQsetSingleRowMode(connection());
    for (int unsent = 0; (unsent = PQflush(connection())) != 0; wait_for(POLLIN | POLLOUT)) {
      if (unsent < 0) refuse();
    }
    std::vector<std::string_view> row;
    for (bool is_wanted = true; const Result result = next_result();) {
      if (!is_wanted || PQntuples(result.get()) == 0) continue;
      row.clear();
      for (int column = 0; column < PQnfields(result.get()); ++column)
        row.emplace_back(PQgetvalue(result.get(), 0, column));
      is_wanted = reader(row);
    }
  }

  void begin() override {
    run("BEGIN ISOLATION LEVEL READ COMMITTED");
    // A server that is cut off within a transaction must not keep its locks.
    run("SET LOCAL idle_in_transaction_session_timeout = '10s'");
  }
  void begin_alone() override {
    begin();
    // The number is "sametick" in ASCII.
    run("SELECT pg_advisory_xact_lock(8314046677167088491)");
  }
  std::string_view locking_clause() const override { return " FOR UPDATE"; }
  std::int64_t now_ms() override {
    return std::stoll(
        run("SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)").at(0).at(0));
  }

 private:
  struct Free {
    void operator()(PGconn* connection) const { PQfinish(connection); }
    void operator()(PGresult* result) const { PQclear(result); }
  };
  using Result = std::unique_ptr<PGresult, Free>;

  PGconn* connection() const { return connection_.get(); }

  /// Only the first line is kept. Those after it give hints, and may quote players' data.
  [[noreturn]] void refuse() const {
    const std::string_view message = PQerrorMessage(connection());
    throw StoreError("PostgreSQL: " + printable(trimmed(message.substr(0, message.find('\n')))));
  }

  /// libpq has no limit of its own on how long an answer may take.
  void wait_for(short events) const {
    constexpr int most_silence_ms = 15'000;
    pollfd socket{PQsocket(connection()), events, 0};
    int ready = 0;
    while ((ready = ::poll(&socket, 1, most_silence_ms)) < 0 && errno == EINTR) continue;
    if (ready <= 0) throw StoreError("PostgreSQL: there was no answer within 15 s");
    if (PQconsumeInput(connection()) == 0) refuse();
  }

  Result next_result() const {
    while (PQisBusy(connection()) != 0) wait_for(POLLIN);
    Result result(PQgetResult(connection()));
    if (result && PQresultStatus(result.get()) == PGRES_FATAL_ERROR) refuse();
    return result;
  }

  std::unique_ptr<PGconn, Free> connection_;
};

}  // namespace

std::unique_ptr<Database> open_postgres(const std::string& url) {
  return std::make_unique<PostgresDatabase>(url);
}

}  // namespace sametick::players
