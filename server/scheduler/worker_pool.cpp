#include "server/scheduler/worker_pool.hpp"

#include <algorithm>
#include <ctime>
#include <system_error>

#include "protocol/udp/event_loop.hpp"

namespace sametick::server {
namespace {

net::Duration thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

WorkerPool::WorkerPool(std::size_t threads, std::size_t cores, GameSockets sockets,
                       std::function<void()> wake)
    : most_busy_(std::min(threads, cores)),
      sockets_(sockets),
      wake_(std::move(wake)),
      queue_(threads) {
  threads_.emplace_back([this] { work(); });
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  has_work_.notify_all();
}

void WorkerPool::submit(const std::vector<Job*>& jobs) {
  const std::lock_guard lock(mutex_);
  for (Job* job : jobs) queue_.push(*job);
}

void WorkerPool::take_done(std::vector<Job*>& jobs) {
  const std::lock_guard lock(mutex_);
  queue_.take_done(jobs);
}

net::Time WorkerPool::set_alarm(net::Time wanted) {
  std::unique_lock lock(mutex_);
  const net::Time now = net::EventLoop::now();
  const net::Time alarm = queue_.set_alarm(now, wanted);
  start_next(now, lock);
  return alarm;
}

void WorkerPool::add_thread() {
  try {
    threads_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // The system has no more threads, so the work waits for one of those that there are.
  }
}

void WorkerPool::start_next(net::Time now, std::unique_lock<std::mutex>& lock) {
  const bool can_start = queue_.can_start(now);
  if (can_start && busy() == threads_.size()) add_thread();
  lock.unlock();
  if (can_start) has_work_.notify_one();
}

void WorkerPool::share(const SharedWork& work, const net::SendDatagram& send) {
  Offer offer{work};
  std::unique_lock lock(mutex_);
  offers_.push_back(&offer);
  const std::size_t wanted = std::min(work.pieces, SharedWork::most_lanes) - 1;
  for (std::size_t count = busy() + 1; count <= std::min(busy() + wanted, most_busy_); ++count) {
    if (threads_.size() < count && !stopping_) add_thread();
    has_work_.notify_one();
  }
  while (offer.next_piece < work.pieces) run_piece(offer, 0, send, lock);
  std::erase(offers_, &offer);
  helper_left_.wait(lock, [&] { return offer.helpers == 0; });
  if (offer.failure) std::rethrow_exception(offer.failure);
}

WorkerPool::Offer* WorkerPool::find_offer() const {
  const auto found = std::ranges::find_if(offers_, &Offer::wants_help);
  return found != offers_.end() && busy() < most_busy_ ? *found : nullptr;
}

void WorkerPool::run_piece(Offer& offer, std::size_t lane, const net::SendDatagram& send,
                           std::unique_lock<std::mutex>& lock) {
  const std::size_t piece = offer.next_piece++;
  std::exception_ptr failure;
  lock.unlock();
  try {
    offer.work.run(piece, lane, send);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  if (!offer.failure) offer.failure = std::move(failure);
}

void WorkerPool::help(Offer& offer, OutgoingDatagrams& outgoing, const net::SendDatagram& send,
                      std::unique_lock<std::mutex>& lock) {
  const std::size_t lane = offer.lanes++;
  ++offer.helpers;
  ++helpers_;
  // A room whose turn has begun meanwhile gets this core.
  while (offer.next_piece < offer.work.pieces && busy() <= most_busy_)
    run_piece(offer, lane, send, lock);
  lock.unlock();
  outgoing.flush();
  lock.lock();
  --helpers_;
  if (--offer.helpers == 0) helper_left_.notify_all();
}

void WorkerPool::work() {
  OutgoingDatagrams outgoing(sockets_);
  Worker worker{[&](const net::Datagram& datagram) { outgoing.add(datagram); }};
  if (most_busy_ > 1) {
    worker.share = [&](const SharedWork& work) {
      // A helper must not overtake what this thread still holds for the same client.
      outgoing.flush();
      share(work, worker.send);
    };
  }
  std::unique_lock lock(mutex_);
  for (;;) {
    net::Time now;
    has_work_.wait(lock, [&] {
      return stopping_ || queue_.can_start(now = net::EventLoop::now()) || find_offer() != nullptr;
    });
    if (stopping_) return;
    if (!queue_.can_start(now)) {
      help(*find_offer(), outgoing, worker.send, lock);
      continue;
    }
    Job& job = queue_.start(now);
    start_next(now, lock);

    const net::Duration start = thread_cpu_time();
    const net::Time wanted_back_at = job.run(worker);
    outgoing.flush();
    const net::Duration cpu_time = thread_cpu_time() - start;

    lock.lock();
    if (!queue_.finish(job, cpu_time, wanted_back_at)) continue;
    lock.unlock();
    wake_();
    lock.lock();
  }
}

}  // namespace sametick::server
