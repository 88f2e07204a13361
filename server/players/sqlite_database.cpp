#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "base/files/durable_file.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/players/database.hpp"

namespace sametick::players {
namespace {

namespace fs = std::filesystem;

/// `players.sqlite` has `players.backup.sqlite`.
fs::path backup_of(fs::path file) {
  return file.replace_extension(".backup" + file.extension().string());
}

class SqliteDatabase final : public Database {
 public:
  /// The file must exist.
  explicit SqliteDatabase(const fs::path& file) : name_(printable(file.string())) {
    constexpr int busy_timeout_ms = 5000;
    sqlite3* opened = nullptr;
    const int result = sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
    connection_.reset(opened);
    check(result);
    sqlite3_busy_timeout(opened, busy_timeout_ms);
    // With a write-ahead log, a backup holds up no commit. FULL syncs that log at each commit.
    run("PRAGMA journal_mode = WAL");
    run("PRAGMA synchronous = FULL");
    run("PRAGMA secure_delete = ON");
    // A container may have no folder for temporary files.
    run("PRAGMA temp_store = MEMORY");
  }

  void read(const std::string& sql, const Parameters& parameters,
            const RowReader& reader) override {
    const std::unique_ptr<sqlite3_stmt, Reset> running(prepared(sql));
    sqlite3_stmt* statement = running.get();
    for (int place = 1; const std::optional<std::string>& text : parameters) {
      check(text ? sqlite3_bind_text64(statement, place, text->data(), text->size(), SQLITE_STATIC,
                                       SQLITE_UTF8)
                 : sqlite3_bind_null(statement, place));
      ++place;
    }
    std::vector<std::string_view> row;
    int result = 0;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
      row.clear();
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
        row.emplace_back(text != nullptr ? text : "",
                         static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
      }
      if (!reader(row)) return;
    }
    if (result != SQLITE_DONE) check(result);
  }

  void begin() override { run("BEGIN IMMEDIATE"); }
  void begin_alone() override { begin(); }
  std::string_view locking_clause() const override { return {}; }
  std::int64_t now_ms() override {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  }

 private:
  struct Close {
    void operator()(sqlite3* connection) const { sqlite3_close(connection); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };
  struct Reset {
    void operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }
  };

  void check(int result) const {
    if (result != SQLITE_OK) throw StoreError(name_ + ": " + sqlite3_errmsg(connection_.get()));
  }

  sqlite3_stmt* prepared(const std::string& sql) {
    std::unique_ptr<sqlite3_stmt, Close>& statement = statements_[sql];
    if (statement) return statement.get();
    // To SQLite, $2 is a name, and ?2 is the second parameter.
    std::string numbered = sql;
    std::ranges::replace(numbered, '$', '?');
    sqlite3_stmt* made = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), numbered.c_str(), -1, &made, nullptr));
    statement.reset(made);
    return made;
  }

  std::string name_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::unordered_map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

/// SQLite gives its log the permissions of this file. A file that exists is never opened here,
/// since to close it would drop the locks that SQLite holds on it in this process.
void make_if_missing(const fs::path& file) {
  if (exists(file)) return;
  make_folders(file.parent_path(), Readers::owner);
  // A log that has lost its database would corrupt another.
  for (const char* ending : {"-wal", "-shm"}) fs::remove(file.string() + ending);
  if (exists(backup_of(file))) {
    fs::rename(backup_of(file), file);
    restrict_to_owner(file);
  } else {
    const OpenFile made(file, O_WRONLY | O_CREAT, Readers::owner);
  }
  OpenFile(file.parent_path(), O_RDONLY).sync();
}

}  // namespace

std::unique_ptr<Database> open_sqlite(const fs::path& file) try {
  // An absolute path cannot be taken for one of SQLite's special names.
  make_if_missing(absolute(file));
  return std::make_unique<SqliteDatabase>(absolute(file));
} catch (const std::exception& error) {
  throw StoreError(error.what());
}

std::optional<fs::path> back_up_sqlite(const fs::path& file) try {
  if (!exists(file)) return std::nullopt;
  fs::path backup = backup_of(absolute(file));
  // Two callers would share the draft.
  const OpenFile folder(backup.parent_path(), O_RDONLY);
  if (::flock(folder.number(), LOCK_EX | LOCK_NB) != 0) fail("another backup is being written");
  const fs::path draft = backup.string() + ".draft";
  try {
    // VACUUM INTO takes an empty file, and does not sync it.
    const OpenFile made(draft, O_WRONLY | O_CREAT | O_TRUNC, Readers::owner);
    SqliteDatabase(absolute(file)).run("VACUUM INTO $1", {draft.string()});
    made.sync();
  } catch (const std::exception&) {
    fs::remove(draft);
    throw;
  }
  fs::rename(draft, backup);
  folder.sync();
  return backup;
} catch (const std::exception& error) {
  throw StoreError(error.what());
}

}  // namespace sametick::players
