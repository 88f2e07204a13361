#include "server/room/tick_pacer.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

namespace sametick::server {
namespace {

constexpr net::Duration second = std::chrono::seconds(1);

}  // namespace

TickPacer::State TickPacer::state() const {
  if (stopped_) return State::stopped;
  if (resting_) return State::resting;
  if (steps_owed() > 0) return State::stepping;
  return stands_still() ? State::paused : State::running;
}

net::Time TickPacer::deadline() const {
  if (needs_origin_ && state() != State::resting) return last_frame_at_;
  const net::Time next_frame = last_frame_at_ + second / tick_rate_;
  switch (state()) {
    case State::resting: return net::never;
    case State::stepping: return last_frame_at_;
    case State::paused:
    case State::stopped: return next_frame;
    case State::running: break;
  }
  const net::Time next_tick = due_at(ticks_since_origin_ + 1);
  return speed_ < 1 ? std::min(next_tick, next_frame) : next_tick;
}

bool TickPacer::begin_frame(net::Time now) {
  assert(now >= deadline());
  last_frame_at_ = now;
  if (std::exchange(needs_origin_, false)) {
    origin_ = now;
    ticks_since_origin_ = -1;
  }
  return state() == State::stepping ||
         (state() == State::running && now >= due_at(ticks_since_origin_ + 1));
}

TickPacer::Lag TickPacer::begin_tick(net::Time now) {
  if (state() == State::stepping) {
    --steps_owed_;
    return {};
  }
  assert(state() == State::running);
  const net::Duration lateness = now - due_at(++ticks_since_origin_);
  if (lateness <= max_catch_up) return {lateness};
  origin_ += lateness;
  return {lateness, true};
}

void TickPacer::restart(net::Time now, int tick_rate) {
  assert(tick_rate > 0);
  tick_rate_ = tick_rate;
  origin_ = last_frame_at_ = now;
  ticks_since_origin_ = 0;
  resting_ = halted_ = stopped_ = false;
}

void TickPacer::set_paused(bool paused) {
  steps_owed_ = 0;
  if (std::exchange(paused_, paused) == paused) return;
  resting_ = false;
  needs_origin_ = true;
}

void TickPacer::set_held(bool held) {
  if (std::exchange(held_, held) != held) needs_origin_ = true;
}

void TickPacer::step(std::uint32_t ticks) {
  const std::uint32_t owed = steps_owed_;
  set_paused(true);
  steps_owed_ = owed + std::min(ticks, std::numeric_limits<std::uint32_t>::max() - owed);
  wake();
}

void TickPacer::set_speed(double speed) {
  assert(speed > 0);
  if (std::exchange(speed_, speed) != speed) needs_origin_ = true;
}

void TickPacer::wake() {
  if (std::exchange(resting_, false)) needs_origin_ = true;
}

double TickPacer::ticks_since_last(net::Time now) const {
  return stands_still() ? 0 : net::seconds_in(now - due_at(ticks_since_origin_)) * ticks_per_s();
}

net::Time TickPacer::due_at(std::int64_t ticks) const {
  const net::Duration game_time =
      ticks / tick_rate_ * second + ticks % tick_rate_ * second / tick_rate_;
  if (speed_ == 1) return origin_ + game_time;
  return origin_ + net::from_seconds(net::seconds_in(game_time) / speed_);
}

}  // namespace sametick::server
