#include "server/saves/store_link.hpp"

#include <utility>

namespace sametick::saves {

void StoreSignal::wake() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  changed_.notify_one();
}

void StoreSignal::wait_until(Time time) {
  std::unique_lock lock(mutex_);
  if (time == Time::max()) {
    changed_.wait(lock, [&] { return woken_; });
  } else {
    changed_.wait_until(lock, time, [&] { return woken_; });
  }
  woken_ = false;
}

void StoreLink::submit(TickSaves saves) {
  // Mere changes wake nobody. The store comes for them while the match holds any lease.
  const bool is_urgent = !saves.left.empty();
  waiting_changes_ += saves.changes.size();
  {
    const std::lock_guard lock(mutex_);
    reached_ = saves.tick;
    if (!saves.empty()) requests_.emplace_back(std::move(saves));
  }
  if (is_urgent) signal_->wake();
}

void StoreLink::send(Request request) {
  {
    const std::lock_guard lock(mutex_);
    requests_.push_back(std::move(request));
  }
  signal_->wake();
}

void StoreLink::end() {
  if (!ended_.exchange(true)) send(End{reached_});
}

std::vector<Reply> StoreLink::take_replies() {
  const std::lock_guard lock(mutex_);
  return std::exchange(replies_, {});
}

StoreLink::Taken StoreLink::take_requests() {
  const std::lock_guard lock(mutex_);
  return {std::exchange(requests_, {}), reached_};
}

void StoreLink::reply(Reply reply) {
  const std::lock_guard lock(mutex_);
  replies_.push_back(std::move(reply));
}

}  // namespace sametick::saves
