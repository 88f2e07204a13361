#pragma once

#include <future>
#include <list>
#include <random>
#include <thread>

#include "server/players/match_saver.hpp"

namespace sametick::players {

struct StoreSettings {
  /// Throws StoreError. It is first called when a game that saves is played, or an operator asks.
  std::function<std::unique_ptr<Database>()> connect;
  /// Whether other servers may use the same database.
  bool is_shared = false;
  std::function<Time()> clock = std::chrono::steady_clock::now;
  /// Without a thread, it works only in `work`. That is for tests on virtual time.
  bool has_thread = true;
};

struct StoreMetrics {
  bool reachable = true;
  std::size_t waiting_changes = 0;
  std::uint64_t saved_ticks = 0;
  std::uint64_t refused_ticks = 0;
  std::uint64_t failures = 0;
};

/// Keeps the saved players of all of a server's rooms. Any thread may call it, and none but its own
/// waits for the database. server/saves/messages.hpp has the rules, and `PlayerStore::pass` the
/// order of its work.
class PlayerStore {
 public:
  struct Answer {
    std::vector<StoredPlayer> players;
    /// Why the store could not do it, if it could not.
    std::string failure;
  };

  /// What the earlier matches lack is committed before anything else. Their ids must differ.
  PlayerStore(StoreSettings settings, std::vector<saves::UnsavedMatch> earlier, Log log);
  PlayerStore(const PlayerStore&) = delete;
  PlayerStore& operator=(const PlayerStore&) = delete;
  ~PlayerStore() { stop(); }

  /// Has its thread commit what is ready and end. What a failure leaves unsaved is logged.
  void stop();

  // ---- Rooms

  std::string new_match_id();
  /// The room must send Resume first, and end the link.
  std::shared_ptr<saves::StoreLink> open(MatchFacts facts);
  const std::shared_ptr<saves::StoreSignal>& signal() const { return signal_; }
  /// Says that the server's first rooms have opened. Until then, the leases that they may resume
  /// with are kept for them.
  void mark_started();

  // ---- Operators

  std::future<Answer> find_by_id(const std::string& player);
  std::future<Answer> find_by_name(const std::string& name);
  /// These two first take the player's lease, as a join does, and so turn the player out. The first
  /// throws Error for a state that cannot be read.
  std::future<Answer> replace(const StoredPlayer& player);
  std::future<Answer> remove(const std::string& game, const std::string& player);

  StoreMetrics metrics();

  /// Does all that is due, and gives the time by which it should be called again.
  Time work();

 private:
  struct OperatorTask {
    /// Gives nothing if it must be tried again.
    std::function<std::optional<Answer>(const Pass& pass)> attempt;
    Time give_up_at;
    std::promise<Answer> answer;
  };

  std::future<Answer> ask(std::function<std::optional<Answer>(const Pass&)> attempt);
  std::future<Answer> edit(const std::string& game, const std::string& player,
                           std::function<void(PlayerTables&)> change);

  void run();
  bool take_arrivals();
  void pass(Time now);
  Holder holder_of(const std::string& match, Time now);
  void finish_earlier_match(const saves::UnsavedMatch& match);
  void serve_operators(const Pass& pass);
  void pass_on_wishes();
  void refresh_leaderboards(Time now);
  void fail_tasks(const std::string& failure);
  void note_failure(Time now, const std::string& cause);
  void count();

  StoreSettings settings_;
  Log log_;
  std::shared_ptr<saves::StoreSignal> signal_ = std::make_shared<saves::StoreSignal>();
  std::atomic<bool> started_ = false;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;
  std::random_device randomness_;
  std::list<MatchSaver> new_matches_;
  std::list<OperatorTask> new_tasks_;
  /// Only the store's thread changes this list, and it takes the lock to do so.
  std::list<MatchSaver> matches_;
  StoreMetrics metrics_;

  // The rest belongs to the store's thread.
  std::optional<PlayerTables> tables_;
  std::deque<saves::UnsavedMatch> earlier_;
  std::list<OperatorTask> tasks_;
  Time retry_at_ = Time::min();
  /// After an outage, other servers get until then to renew their leases.
  Time spares_leases_until_ = Time::min();
  bool boards_are_stale_ = false;
  Time boards_due_at_ = Time::min();
  Time shared_boards_due_at_ = Time::min();

  std::thread thread_;
};

}  // namespace sametick::players
