#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "protocol/udp/socket.hpp"
#include "server/room/venue.hpp"

namespace sametick::server {

/// Threads that give rooms their turns. A job belongs to the pool from `submit` until it comes back
/// from `take_done`, and to the one thread that calls those at all other times.
///
/// Any thread takes any job, so a slow room holds up only the thread that it is on. Jobs that are
/// known to be slow never have the last thread.
class WorkerPool {
 public:
  struct Job {
    /// Must not throw. Gives the time by which the owner should have the job back.
    std::function<net::Time(const SendDatagram& send)> run;
    /// For the owner, to tell its jobs apart.
    std::uint32_t tag = 0;
    /// Whether its last turn was long, as a first one may be.
    bool slow = true;
    net::Time wanted_back_at;
  };

  /// `wake` is called from a worker when a job is wanted back before the owner's alarm. The socket
  /// must outlive this.
  WorkerPool(std::size_t threads, const net::UdpSocket& socket, std::function<void()> wake);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  /// Waits for the turns that have begun.
  ~WorkerPool();

  void submit(const std::vector<Job*>& jobs);
  /// Replaces what `jobs` holds.
  void take_done(std::vector<Job*>& jobs);
  /// The owner is about to sleep until this time. Gives it back, or an earlier one if a job that is
  /// done needs that.
  net::Time set_alarm(net::Time wanted);

 private:
  void work(const net::UdpSocket& socket);
  bool slow_job_may_start() const { return !slow_.empty() && slow_running_ < most_slow_; }

  std::function<void()> wake_;
  std::size_t most_slow_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<Job*> quick_;
  std::deque<Job*> slow_;
  std::size_t slow_running_ = 0;
  bool slow_went_last_ = false;
  std::vector<Job*> done_;
  net::Time alarm_ = net::never;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace sametick::server
