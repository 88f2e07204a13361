#include "server/hall/worker_pool.hpp"

#include <algorithm>

#include "protocol/udp/event_loop.hpp"

namespace sametick::server {
namespace {

constexpr net::Duration slow_turn = std::chrono::milliseconds(10);

}  // namespace

WorkerPool::WorkerPool(std::size_t threads, const net::UdpSocket& socket,
                       std::function<void()> wake)
    : wake_(std::move(wake)), most_slow_(std::max<std::size_t>(threads - 1, 1)) {
  for (std::size_t count = 0; count < threads; ++count)
    threads_.emplace_back([this, &socket] { work(socket); });
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  has_work_.notify_all();
}

void WorkerPool::submit(const std::vector<Job*>& jobs) {
  {
    const std::lock_guard lock(mutex_);
    for (Job* job : jobs) (job->slow ? slow_ : quick_).push_back(job);
  }
  has_work_.notify_one();
}

void WorkerPool::take_done(std::vector<Job*>& jobs) {
  jobs.clear();
  const std::lock_guard lock(mutex_);
  jobs.swap(done_);
  alarm_ = net::Time::min();
}

net::Time WorkerPool::set_alarm(net::Time wanted) {
  const std::lock_guard lock(mutex_);
  for (const Job* job : done_) wanted = std::min(wanted, job->wanted_back_at);
  return alarm_ = wanted;
}

void WorkerPool::work(const net::UdpSocket& socket) {
  net::SendBatch outgoing(socket);
  const SendDatagram send = [&](const net::Datagram& datagram) { outgoing.add(datagram); };
  const auto can_start = [&] { return !quick_.empty() || slow_job_may_start(); };
  std::unique_lock lock(mutex_);
  for (;;) {
    has_work_.wait(lock, [&] { return stopping_ || can_start(); });
    if (stopping_) return;
    // The two kinds take turns, so that neither starves when there is too much of both.
    const bool slow = slow_job_may_start() && (quick_.empty() || !slow_went_last_);
    std::deque<Job*>& queue = slow ? slow_ : quick_;
    Job& job = *queue.front();
    queue.pop_front();
    slow_went_last_ = slow;
    if (slow) ++slow_running_;
    const bool more = can_start();
    lock.unlock();
    if (more) has_work_.notify_one();

    const net::Time start = net::EventLoop::now();
    const net::Time wanted_back_at = job.wanted_back_at = job.run(send);
    outgoing.flush();
    job.slow = net::EventLoop::now() - start >= slow_turn;

    lock.lock();
    if (slow) --slow_running_;
    done_.push_back(&job);
    if (wanted_back_at >= alarm_) continue;
    alarm_ = net::Time::min();
    lock.unlock();
    wake_();
    lock.lock();
  }
}

}  // namespace sametick::server
