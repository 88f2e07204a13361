#pragma once

#include <chrono>
#include <map>

#include "server/players/database.hpp"
#include "server/saves/store_link.hpp"

namespace sametick::players {

/// A player's states by name, each as JSON in its stored form.
using StoredStates = std::map<std::string, std::string>;

/// All that one game has saved of one player.
struct StoredPlayer {
  std::string game;
  std::string player;
  std::string name;
  StoredStates states;
};

/// Throws an Error that names the state which cannot be read.
std::vector<Field> fields_of(const StoredStates& states);
std::string stored_text(const Value& value);

/// The store's SQL, which is the same for both databases. The caller begins and commits each
/// transaction. Every call may throw StoreError.
class PlayerTables {
 public:
  static constexpr int schema_version = 1;
  /// On a shared store, a match that has been silent for this long may lose its leases.
  static constexpr std::chrono::seconds lease_time{15};

  struct Lease {
    /// The id of a match, or empty.
    std::string holder;
    bool loaded = false;
    /// The match or the operator that asked for it last, and does not have it yet.
    std::string wanted_by;
    /// Where a match ended that had this very data in a seat. See `end_match`.
    std::string ended_at;
  };
  bool has(const std::string& game, const std::string& player);

  struct Wanted {
    std::string holder;
    std::string player;
    std::string wanted_by;
  };

  struct Committed {
    /// The players whose leases the match now has, and whether each is loaded.
    std::map<std::string, bool> leases;
    std::size_t refused_ticks = 0;
  };

  /// Makes the tables if they are missing, and refuses those of a newer version.
  explicit PlayerTables(std::unique_ptr<Database> database);

  Database& database() { return *database_; }

  // ---- Matches

  /// Brings a match from one tick to another, with the saves of those between, and renews its
  /// leases. Ticks that the store has had before are passed over, so the call may be repeated.
  Committed commit_ticks(const saves::MatchKey& match, Tick from, Tick to,
                         std::span<const saves::TickSaves> ticks);
  /// The last tick that was committed, if the match holds any lease.
  std::optional<Tick> last_tick_with_leases(const std::string& match);
  /// Frees all its leases. Those that are loaded are marked with `ended_at`, so that the match
  /// which goes on from there knows that its seats are up to date.
  void end_match(const std::string& match, const std::string& ended_at);
  /// If so, the match cannot renew its leases until this transaction is over.
  bool has_expired(const std::string& match);

  // ---- Leases

  /// Nobody else can change it until this transaction is over.
  Lease lock_lease(const std::string& game, const std::string& player);
  void grant(const saves::MatchKey& match, const std::string& player, const std::string& name,
             bool loaded);
  void want(const std::string& game, const std::string& player, const std::string& by);
  /// Gives up the lease and the wish for it, as far as they are this match's.
  void release(const saves::MatchKey& match, const std::string& player);
  std::vector<Wanted> wanted_leases();

  // ---- Data

  StoredStates states_of(const std::string& game, const std::string& player);
  void write(const std::string& game, const std::string& player, const std::vector<Field>& fields);
  /// These two also free the lease.
  void replace(const StoredPlayer& player);
  void remove(const std::string& game, const std::string& player);
  /// What every game has of the player with this id, or of all who were last called so.
  std::vector<StoredPlayer> find_by_id(const std::string& player);
  std::vector<StoredPlayer> find_by_name(const std::string& name);

  /// Reads the id and the value of each player who has a number in that state, from the best on.
  void read_ranking(const std::string& game, const Leaderboard& board,
                    const Database::RowReader& reader);
  std::map<std::string, std::string> names_of(const std::string& game,
                                              const std::vector<std::string>& players);

 private:
  /// By player and state. A null value erases.
  using Writes = std::map<std::pair<std::string_view, std::string_view>, const Value*>;

  void write(const std::string& game, const Writes& writes);
  std::vector<StoredPlayer> find(const std::string& sql, const std::string& wanted);

  std::unique_ptr<Database> database_;
};

}  // namespace sametick::players
