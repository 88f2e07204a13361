#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "server/players/store_address.hpp"

namespace sametick::players {

/// The database cannot be reached, or has refused a statement. Its connection is of no more use.
class StoreError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// One connection to SQLite or PostgreSQL, for one thread at a time. Every call may throw
/// StoreError. To destroy it rolls back the transaction that is open.
class Database {
 public:
  /// The values for $1, $2 and so on, as text. One that is unset is NULL.
  using Parameters = std::vector<std::optional<std::string>>;
  /// NULL reads as an empty text.
  using Row = std::vector<std::string>;
  /// Returns whether it wants more rows.
  using RowReader = std::function<bool(std::span<const std::string_view> row)>;

  virtual ~Database() = default;

  virtual void read(const std::string& sql, const Parameters& parameters,
                    const RowReader& reader) = 0;
  /// Starts a transaction that may write.
  virtual void begin() = 0;
  /// The same, and no other that was started this way runs beside it.
  virtual void begin_alone() = 0;
  /// What ends a SELECT whose rows nobody else may change until the commit.
  virtual std::string_view locking_clause() const = 0;
  /// Milliseconds since 1970, by the clock that all users of the database share.
  virtual std::int64_t now_ms() = 0;

  std::vector<Row> run(const std::string& sql, const Parameters& parameters = {});
  void commit() { run("COMMIT"); }
};

// Each throws StoreError.

/// Makes the file, for its owner alone, if it is missing. A backup that has been put in its place
/// is taken first.
std::unique_ptr<Database> open_sqlite(const std::filesystem::path& file);
std::unique_ptr<Database> open_postgres(const std::string& url);
std::unique_ptr<Database> open_database(const StoreAddress& address);

/// Writes a copy of the file as it is at one moment, beside it, and gives the copy's path. Others
/// may go on writing meanwhile. Gives nothing if there is no such file.
std::optional<std::filesystem::path> back_up_sqlite(const std::filesystem::path& file);

}  // namespace sametick::players
