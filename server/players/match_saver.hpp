#pragma once

#include <deque>
#include <utility>

#include "base/log/log.hpp"
#include "server/players/player_tables.hpp"

namespace sametick::players {

using Time = saves::StoreSignal::Time;

/// What stands between a lease and someone who asks for it.
enum class Holder : std::uint8_t {
  nobody,
  /// A match of this server that has ended, and whose last saves are on their way.
  ending,
  playing,
};

/// One round of the store's work.
struct Pass {
  enum class Outcome : std::uint8_t { taken, waits, superseded };

  /// Takes a lease for a join or an operator, or else asks its holder to let go. Of several who
  /// wait, the one who asked last gets it. A transaction must be open.
  Outcome take_lease(const std::string& game, const std::string& player, const std::string& asker,
                     bool has_asked) const;

  PlayerTables& tables;
  Time now;
  bool is_shared = false;
  /// Whether a match may still be taken up, and so want back the leases that it ended with.
  bool expects_resumes = false;
  std::function<Holder(const std::string& match)> holder;
};

/// What a match must tell the store to be saved.
struct MatchFacts {
  saves::MatchKey key;
  Tick tick;
  std::vector<Leaderboard> boards;
  /// It is null if the match is not recorded.
  std::shared_ptr<saves::RecordedTicks> recording;
  Log log;
};

/// The mark that a match leaves on the leases with which it ends at that tick.
std::string ending_mark(const saves::MatchKey& match, Tick tick);

/// The store's side of one match. It belongs to the store's thread. If a call throws StoreError, it
/// can be made again, whether or not its last transaction was committed.
class MatchSaver {
 public:
  struct Counts {
    std::uint64_t saved_ticks = 0;
    std::uint64_t refused_ticks = 0;
    bool has_resumed = false;
  };

  MatchSaver(MatchFacts facts, std::shared_ptr<saves::StoreLink> link)
      : facts_(std::move(facts)), link_(std::move(link)), committed_(facts_.tick) {}

  /// Deals with the room's requests in order, as far as their ticks are on the disk.
  void serve(const Pass& pass);
  /// Tries for the leases of those who wait to join.
  void acquire(const Pass& pass);
  /// Tells the room, once, that a player must leave.
  void evict(saves::Evict evict);

  /// A room with nobody in it gets only its first pages, since it may not be running.
  bool wants_pages() const { return has_resumed_ && (!leases_.empty() || pages_.empty()); }
  /// The players who are to have pages.
  std::vector<std::string> viewers() const;
  /// Sends those of the pages that are this room's and have changed.
  void show(const Name& board, const std::map<std::string, std::vector<Rank>>& pages);

  const MatchFacts& facts() const { return facts_; }
  const saves::StoreLink& link() const { return *link_; }
  bool is_resuming() const { return !has_resumed_; }
  bool is_finished() const { return is_finished_; }
  /// Whether it has work to come that nothing will wake the store for.
  bool is_busy() const { return !leases_.empty() || !waiting_.empty() || !requests_.empty(); }
  /// What has happened since the last call.
  Counts take_counts() { return std::exchange(counts_, {}); }

 private:
  /// What the room believes of a lease, as of the last tick that was committed.
  struct HeldLease {
    bool loaded = false;
    bool is_evicted = false;
  };
  struct Waiting {
    saves::Acquire request;
    bool has_asked = false;
  };

  void commit(const Pass& pass, Tick reached);
  void follow(std::span<const saves::TickSaves> ticks, const PlayerTables::Committed& result);
  /// Each returns false if the request must wait.
  bool handle(const Pass& pass, const saves::Acquire& acquire);
  bool handle(const Pass& pass, const saves::Release& release);
  bool handle(const Pass& pass, const saves::Resume& resume);
  bool handle(const Pass& pass, const saves::Reload& reload);
  bool handle(const Pass& pass, const saves::End& end);
  void send_reloaded(Tick tick, const std::map<std::string, StoredStates>& players);
  void forget(const std::string& player);

  MatchFacts facts_;
  std::shared_ptr<saves::StoreLink> link_;
  std::deque<saves::Request> requests_;
  Tick committed_;
  Tick synced_;
  std::optional<Time> committed_at_;
  std::map<std::string, HeldLease> leases_;
  /// It is sorted by player, so that all servers lock rows in the same order.
  std::map<std::string, Waiting> waiting_;
  /// The pages that the room has, by player and board.
  std::map<std::string, std::map<Name, std::vector<Rank>>> pages_;
  Counts counts_;
  bool has_resumed_ = false;
  bool is_finished_ = false;
};

}  // namespace sametick::players
