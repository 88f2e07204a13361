#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "server/saves/messages.hpp"

namespace sametick::saves {

/// What every thread may see of the store, and may keep for longer than the store lives.
class StoreSignal {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// Has the store look for work.
  void wake();
  /// For the store's thread. Returns once it is woken, or at that time.
  void wait_until(Time time);

  /// It is true until the database has failed, and again once it works.
  std::atomic<bool> reachable = true;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool woken_ = false;
};

/// The two queues between one match and the store. Neither end ever waits for the other's work.
class StoreLink {
 public:
  /// A room with this many changes waiting stands still. They take about 100 MB.
  static constexpr std::size_t most_waiting_changes = 500'000;

  StoreLink(std::shared_ptr<StoreSignal> signal, Tick tick)
      : signal_(std::move(signal)), reached_(tick) {}

  // ---- The room's end

  /// Call it after every tick.
  void submit(TickSaves saves);
  void send(Request request);
  /// Sends End, at the last tick that was submitted.
  void end();
  std::vector<Reply> take_replies();
  bool is_reachable() const { return signal_->reachable; }

  // ---- The store's end

  struct Taken {
    std::vector<Request> requests;
    /// The saves of every tick up to this one are among them, or were taken before.
    Tick reached;
  };
  Taken take_requests();
  void reply(Reply reply);
  /// Says that so many changes have been committed or refused.
  void settle(std::size_t changes) { waiting_changes_ -= changes; }
  bool has_ended() const { return ended_; }

  std::size_t waiting_changes() const { return waiting_changes_; }

 private:
  std::shared_ptr<StoreSignal> signal_;
  std::mutex mutex_;
  std::vector<Request> requests_;
  std::vector<Reply> replies_;
  Tick reached_;
  std::atomic<std::size_t> waiting_changes_ = 0;
  std::atomic<bool> ended_ = false;
};

/// How far the recording of one match has got. The store's thread calls it.
class RecordedTicks {
 public:
  virtual ~RecordedTicks() = default;

  /// The last tick that no longer waits for the disk, since it is synced or will never be. It is
  /// unset until the recording has begun.
  virtual std::optional<Tick> synced() = 0;
  /// The ticks up to this one are in the store, and need not be kept for it.
  virtual void note_saved(Tick tick) = 0;
  /// The store is done with the match.
  virtual void note_ended() = 0;
};

/// What the store knows a match by. Each start, recovery, adoption and restore makes a new one.
struct MatchKey {
  std::string id;
  std::string game;
  /// The room and the seed, which stay the same when a match is taken up again.
  std::string lineage;
};

/// A match that an earlier server recorded, and whose last ticks may not be in the store.
struct UnsavedMatch {
  struct Replayed {
    std::vector<TickSaves> saves;
    Tick last_tick;
    /// Why it stopped short of the recording's end, if it did.
    std::string problem;
  };

  MatchKey key;
  /// Plays the ticks after the given one.
  std::function<Replayed(Tick after)> replay;
  /// To be called once the store is done with the match.
  std::function<void()> forget;
};

}  // namespace sametick::saves
