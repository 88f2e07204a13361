#include "protocol/replication/server/input_queue.hpp"

#include <algorithm>

#include "protocol/transport/wire.hpp"

namespace sametick::replication {

void InputQueue::restart() {
  waiting_ = {};
  consumed_ = late_ = 0;
  lag_ = 0;
}

void InputQueue::accept(const InputPacket& packet, Tick next) {
  const std::uint64_t received = consumed_ + waiting_.size();
  const std::uint64_t first = net::widen(packet.first, received);
  if (first > received) return;
  if (packet.changes.empty() && waiting_.empty() && first == received) lag_ = packet.lag;
  for (std::size_t index = received - first;
       index < packet.changes.size() && waiting_.size() < max_pending_inputs; ++index) {
    const InputChange& change = packet.changes[index];
    const auto lead = static_cast<std::int16_t>(change.tick.count - next.count);
    waiting_.push({next + std::min<std::int64_t>(lead, max_lead_ticks), change.input, change.lag});
  }
}

Input InputQueue::take(Tick tick) {
  const Input before = merger_.held();
  merger_.clear_presses();
  while (!waiting_.empty() && waiting_[0].tick <= tick) {
    // A short step would vanish if its start and its end were merged.
    if (!pushes(before) && pushes(merger_.held()) && !pushes(waiting_[0].input)) break;
    const InputChange change = waiting_.pop();
    ++consumed_;
    if (change.tick < tick) ++late_;
    lag_ = change.lag != 0 ? change.lag + (tick - change.tick) * clock_steps_per_tick : 0;
    merger_.add(change.input);
  }
  return merger_.merged(before.buttons);
}

std::optional<Fixed> InputQueue::reported_lag() const {
  if (lag_ == 0) return std::nullopt;
  return Fixed::from_raw(std::min<std::int64_t>(lag_, UINT16_MAX) *
                         (Fixed::scale / clock_steps_per_tick));
}

}  // namespace sametick::replication
