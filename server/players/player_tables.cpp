#include "server/players/player_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json/json_text.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/json/value_json.hpp"

namespace sametick::players {
namespace {

constexpr std::array schema{
    "CREATE TABLE sametick_matches (id TEXT PRIMARY KEY, tick BIGINT NOT NULL,"
    " expires_ms BIGINT NOT NULL)",
    "CREATE TABLE sametick_players (game TEXT NOT NULL, player TEXT NOT NULL,"
    " name TEXT NOT NULL DEFAULT '', holder TEXT, loaded INTEGER NOT NULL DEFAULT 0,"
    " wanted_by TEXT, ended_at TEXT, PRIMARY KEY (player, game))",
    "CREATE INDEX sametick_players_held ON sametick_players (holder) WHERE holder IS NOT NULL",
    "CREATE INDEX sametick_players_wanted ON sametick_players (wanted_by)"
    " WHERE wanted_by IS NOT NULL",
    "CREATE INDEX sametick_players_named ON sametick_players (name)",
    "CREATE TABLE sametick_states (game TEXT NOT NULL, player TEXT NOT NULL, state TEXT NOT NULL,"
    " value TEXT NOT NULL, score DOUBLE PRECISION, PRIMARY KEY (player, game, state))",
    "CREATE INDEX sametick_states_ranked ON sametick_states (game, state, score, player, value)"
    " WHERE score IS NOT NULL"};

/// A statement takes this many rows, which saves most round trips to a database elsewhere.
constexpr std::size_t rows_per_statement = 64;
/// A server that comes back later than this has lost the saves that waited in its recordings.
constexpr std::chrono::days time_to_keep_matches{90};

std::string number_text(std::int64_t number) { return std::to_string(number); }

/// As in `($1, $2), ($3, $4)`.
std::string placeholders(std::size_t first, std::size_t count, std::size_t per_row) {
  std::string text = "(";
  for (std::size_t index = 0; index < count; ++index)
    text += join_text(index == 0 ? "" : index % per_row == 0 ? "), (" : ", ", "$", first + index);
  return text + ")";
}

/// Returns false, and unloads the leases of all whom the tick touches, if any of them lacks one.
bool accept_or_void(const saves::TickSaves& tick, std::map<std::string, bool>& leases) {
  const bool is_valid = std::ranges::all_of(tick.changes, [&](const SavedChange& change) {
    const auto lease = leases.find(change.identity);
    return lease != leases.end() && lease->second;
  });
  if (is_valid) return true;
  for (const SavedChange& change : tick.changes) {
    if (const auto lease = leases.find(change.identity); lease != leases.end())
      lease->second = false;
  }
  return false;
}

}  // namespace

std::vector<Field> fields_of(const StoredStates& states) {
  std::vector<Field> fields;
  for (const auto& [state, text] : states) {
    try {
      fields.push_back({state, value_of_stored_json(nlohmann::ordered_json::parse(text))});
    } catch (const std::exception& error) {
      fail("the saved state ", quote(state), " cannot be read: ", printable(error.what()));
    }
  }
  return fields;
}

std::string stored_text(const Value& value) { return json_text(stored_json(value)); }

PlayerTables::PlayerTables(std::unique_ptr<Database> database) : database_(std::move(database)) {
  database_->begin_alone();
  database_->run("CREATE TABLE IF NOT EXISTS sametick_schema (version INTEGER NOT NULL)");
  const std::vector<Database::Row> found = database_->run("SELECT version FROM sametick_schema");
  if (found.empty()) {
    for (const char* statement : schema) database_->run(statement);
    database_->run("INSERT INTO sametick_schema VALUES ($1)", {number_text(schema_version)});
  } else if (found[0][0] != number_text(schema_version)) {
    throw StoreError(join_text("the store has version ", printable(found[0][0]),
                               " of the tables, and this program has version ", schema_version,
                               "; use a newer Sametick"));
  }
  database_->run(
      "DELETE FROM sametick_matches WHERE expires_ms < $1",
      {number_text(database_->now_ms() - time_to_keep_matches / std::chrono::milliseconds(1))});
  database_->commit();
}

// ---- Matches

PlayerTables::Committed PlayerTables::commit_ticks(const saves::MatchKey& match, Tick from, Tick to,
                                                   std::span<const saves::TickSaves> ticks) {
  // This locks the match's row, and so nobody takes a lease of it for expired meanwhile.
  const std::int64_t expires_ms = database_->now_ms() + lease_time / std::chrono::milliseconds(1);
  const std::vector<Database::Row> row = database_->run(
      "INSERT INTO sametick_matches VALUES ($1, $2, $3) ON CONFLICT (id)"
      " DO UPDATE SET expires_ms = excluded.expires_ms RETURNING tick",
      {match.id, number_text(from.count), number_text(expires_ms)});
  const Tick stored{std::stoll(row.at(0).at(0))};

  std::map<std::string, bool> before;
  for (Database::Row& lease :
       database_->run("SELECT player, loaded FROM sametick_players WHERE holder = $1", {match.id}))
    before.emplace(std::move(lease[0]), lease[1] == "1");
  Committed result{before};
  // The database has lost commits, as in a failover. What follows would be built on those.
  if (stored < from) {
    for (auto& [player, loaded] : result.leases) loaded = false;
  }

  Writes writes;
  for (const saves::TickSaves& tick : ticks) {
    if (tick.tick <= stored) continue;
    for (const std::string& player : tick.loaded) {
      if (result.leases.contains(player)) result.leases[player] = true;
    }
    if (accept_or_void(tick, result.leases)) {
      for (const SavedChange& change : tick.changes)
        writes[{change.identity, change.state.view()}] = change.erased ? nullptr : &change.value;
    } else {
      ++result.refused_ticks;
    }
    for (const std::string& player : tick.left) result.leases.erase(player);
  }

  write(match.game, writes);
  for (const auto& [player, was_loaded] : before) {
    const auto lease = result.leases.find(player);
    if (lease == result.leases.end()) {
      release(match, player);
    } else if (lease->second != was_loaded) {
      database_->run("UPDATE sametick_players SET loaded = $3 WHERE game = $1 AND player = $2",
                     {match.game, player, lease->second ? "1" : "0"});
    }
  }
  if (to > stored) {
    database_->run("UPDATE sametick_matches SET tick = $2 WHERE id = $1",
                   {match.id, number_text(to.count)});
  }
  return result;
}

std::optional<Tick> PlayerTables::last_tick_with_leases(const std::string& match) {
  const std::vector<Database::Row> rows = database_->run(
      "SELECT tick FROM sametick_matches WHERE id = $1"
      " AND EXISTS (SELECT 1 FROM sametick_players WHERE holder = $1)",
      {match});
  return rows.empty() ? std::nullopt : std::optional(Tick{std::stoll(rows[0][0])});
}

void PlayerTables::end_match(const std::string& match, const std::string& ended_at) {
  database_->run("DELETE FROM sametick_matches WHERE id = $1", {match});
  database_->run(
      "UPDATE sametick_players SET ended_at = CASE WHEN loaded = 1 THEN $2 END, holder = NULL,"
      " loaded = 0 WHERE holder = $1",
      {match, ended_at});
  database_->run("UPDATE sametick_players SET wanted_by = NULL WHERE wanted_by = $1", {match});
}

bool PlayerTables::has_expired(const std::string& match) {
  const auto is_past = [&](std::string_view clause) {
    const std::vector<Database::Row> rows = database_->run(
        join_text("SELECT expires_ms FROM sametick_matches WHERE id = $1", clause), {match});
    return rows.empty() || std::stoll(rows[0][0]) < database_->now_ms();
  };
  // A live match locks its own row before its players', so to lock that row now could deadlock.
  return is_past("") && is_past(database_->locking_clause());
}

// ---- Leases

bool PlayerTables::has(const std::string& game, const std::string& player) {
  return !database_
              ->run("SELECT 1 FROM sametick_players WHERE game = $1 AND player = $2",
                    {game, player})
              .empty();
}

PlayerTables::Lease PlayerTables::lock_lease(const std::string& game, const std::string& player) {
  // The update changes nothing. It locks a row that is there, in the same step that makes a new
  // one.
  const Database::Row row =
      database_
          ->run(
              "INSERT INTO sametick_players (game, player) VALUES ($1, $2)"
              " ON CONFLICT (player, game) DO UPDATE SET loaded = sametick_players.loaded"
              " RETURNING holder, loaded, wanted_by, ended_at",
              {game, player})
          .at(0);
  return {row[0], row[1] == "1", row[2], row[3]};
}

void PlayerTables::grant(const saves::MatchKey& match, const std::string& player,
                         const std::string& name, bool loaded) {
  database_->run(
      "UPDATE sametick_players SET name = $3, holder = $4, loaded = $5, ended_at = NULL"
      " WHERE game = $1 AND player = $2",
      {match.game, player, name, match.id, loaded ? "1" : "0"});
}

void PlayerTables::want(const std::string& game, const std::string& player, const std::string& by) {
  database_->run(
      "UPDATE sametick_players SET wanted_by = NULLIF($3, '') WHERE game = $1 AND player = $2",
      {game, player, by});
}

void PlayerTables::release(const saves::MatchKey& match, const std::string& player) {
  database_->run(
      "UPDATE sametick_players SET loaded = CASE WHEN holder = $3 THEN 0 ELSE loaded END,"
      " holder = NULLIF(holder, $3), wanted_by = NULLIF(wanted_by, $3)"
      " WHERE game = $1 AND player = $2",
      {match.game, player, match.id});
}

std::vector<PlayerTables::Wanted> PlayerTables::wanted_leases() {
  std::vector<Wanted> wanted;
  for (const Database::Row& row : database_->run(
           "SELECT holder, player, wanted_by FROM sametick_players WHERE wanted_by IS NOT NULL"))
    wanted.push_back({row[0], row[1], row[2]});
  return wanted;
}

// ---- Data

StoredStates PlayerTables::states_of(const std::string& game, const std::string& player) {
  StoredStates states;
  for (Database::Row& row :
       database_->run("SELECT state, value FROM sametick_states WHERE game = $1 AND player = $2",
                      {game, player}))
    states.emplace(std::move(row[0]), std::move(row[1]));
  return states;
}

void PlayerTables::write(const std::string& game, const Writes& writes) {
  constexpr std::size_t columns = 5;
  Database::Parameters rows;
  const auto insert_rows = [&] {
    if (rows.empty()) return;
    database_->run(
        join_text("INSERT INTO sametick_states VALUES ", placeholders(1, rows.size(), columns),
                  " ON CONFLICT (player, game, state)"
                  " DO UPDATE SET value = excluded.value, score = excluded.score"),
        rows);
    rows.clear();
  };
  for (const auto& [key, value] : writes) {
    const std::string player(key.first);
    const std::string state(key.second);
    if (value == nullptr) {
      database_->run("DELETE FROM sametick_states WHERE game = $1 AND player = $2 AND state = $3",
                     {game, player, state});
      continue;
    }
    const std::optional<double> score = number_in(*value);
    rows.insert(rows.end(), {game, player, state, stored_text(*value),
                             score ? std::optional(fmt::format("{}", *score)) : std::nullopt});
    if (rows.size() == columns * rows_per_statement) insert_rows();
  }
  insert_rows();
}

void PlayerTables::write(const std::string& game, const std::string& player,
                         const std::vector<Field>& fields) {
  Writes writes;
  for (const Field& field : fields) writes[{player, field.name.view()}] = &field.value;
  write(game, writes);
}

void PlayerTables::replace(const StoredPlayer& player) {
  remove(player.game, player.player);
  database_->run("INSERT INTO sametick_players (game, player, name) VALUES ($1, $2, $3)",
                 {player.game, player.player, player.name});
  write(player.game, player.player, fields_of(player.states));
}

void PlayerTables::remove(const std::string& game, const std::string& player) {
  database_->run("DELETE FROM sametick_states WHERE game = $1 AND player = $2", {game, player});
  database_->run("DELETE FROM sametick_players WHERE game = $1 AND player = $2", {game, player});
}

std::vector<StoredPlayer> PlayerTables::find(const std::string& sql, const std::string& wanted) {
  std::vector<StoredPlayer> found;
  for (const Database::Row& row : database_->run(sql, {wanted}))
    found.push_back({row[0], row[1], row[2], states_of(row[0], row[1])});
  return found;
}

std::vector<StoredPlayer> PlayerTables::find_by_id(const std::string& player) {
  return find("SELECT game, player, name FROM sametick_players WHERE player = $1 ORDER BY game",
              player);
}

std::vector<StoredPlayer> PlayerTables::find_by_name(const std::string& name) {
  return find(
      "SELECT game, player, name FROM sametick_players WHERE name = $1 ORDER BY player, game"
      " LIMIT 100",
      name);
}

void PlayerTables::read_ranking(const std::string& game, const Leaderboard& board,
                                const Database::RowReader& reader) {
  database_->read(join_text("SELECT player, value FROM sametick_states WHERE game = $1"
                            " AND state = $2 AND score IS NOT NULL ORDER BY ",
                            board.lowest_first ? "score, player" : "score DESC, player DESC"),
                  {game, board.state.str()}, reader);
}

std::map<std::string, std::string> PlayerTables::names_of(const std::string& game,
                                                          const std::vector<std::string>& players) {
  std::map<std::string, std::string> names;
  for (std::size_t first = 0; first < players.size(); first += rows_per_statement) {
    const std::size_t count = std::min(rows_per_statement, players.size() - first);
    Database::Parameters parameters{game};
    for (const std::string& player : std::span(players).subspan(first, count))
      parameters.emplace_back(player);
    for (Database::Row& row :
         database_->run("SELECT player, name FROM sametick_players WHERE game = $1 AND player IN " +
                            placeholders(2, count, count),
                        parameters))
      names.emplace(std::move(row[0]), std::move(row[1]));
  }
  return names;
}

}  // namespace sametick::players
