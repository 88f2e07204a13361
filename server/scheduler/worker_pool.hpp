#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "server/scheduler/game_sockets.hpp"
#include "server/scheduler/turn_queue.hpp"

namespace sametick::server {

/// Workers that are threads, on the real clock. Each sends straight to the sockets. One that has no
/// turn to run helps with another's SharedWork, a piece at a time.
class WorkerPool final : public Workers {
 public:
  /// `wake` is called on a worker when a job is wanted back before the scheduler's alarm. The
  /// sockets must outlive this. Workers help each other only while fewer than `cores` are busy.
  WorkerPool(std::size_t threads, std::size_t cores, GameSockets sockets,
             std::function<void()> wake);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  /// Waits for the turns that have begun.
  ~WorkerPool() override;

  void submit(const std::vector<Job*>& jobs) override;
  void take_done(std::vector<Job*>& jobs) override;
  net::Time set_alarm(net::Time wanted) override;

 private:
  /// Work that a turn shares, and how far it has come.
  struct Offer {
    bool wants_help() const { return next_piece < work.pieces && lanes < SharedWork::most_lanes; }

    const SharedWork& work;
    std::size_t next_piece = 0;
    std::size_t lanes = 1;
    std::size_t helpers = 0;
    std::exception_ptr failure;
  };

  std::size_t busy() const { return queue_.running() + helpers_; }
  void add_thread();
  /// Has a thread take the next job, if one can start, and lets go of the lock.
  void start_next(net::Time now, std::unique_lock<std::mutex>& lock);
  void work();
  void share(const SharedWork& work, const net::SendDatagram& send);
  Offer* find_offer() const;
  void help(Offer& offer, OutgoingDatagrams& outgoing, const net::SendDatagram& send,
            std::unique_lock<std::mutex>& lock);
  /// Runs the offer's next piece, without the lock.
  static void run_piece(Offer& offer, std::size_t lane, const net::SendDatagram& send,
                        std::unique_lock<std::mutex>& lock);

  const std::size_t most_busy_;
  GameSockets sockets_;
  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable helper_left_;
  TurnQueue queue_;
  std::vector<Offer*> offers_;
  std::size_t helpers_ = 0;
  bool stopping_ = false;
  /// They are started as they are needed, and stay.
  std::vector<std::jthread> threads_;
};

}  // namespace sametick::server
