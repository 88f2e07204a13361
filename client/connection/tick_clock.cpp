#include "client/connection/tick_clock.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/messages/limits.hpp"
#include "protocol/transport/time.hpp"

namespace sametick::client {
namespace {

using replication::clock_steps_per_tick;

constexpr int averaged_samples = 16;
/// How many mean deviations of delay to allow for.
constexpr double jitter_allowance = 2.5;
/// Input is sent this much earlier, to allow for timers that fire late at either end.
constexpr double input_margin_s = 0.012;
/// A frame lies between two ticks, and needs the later one.
constexpr double draw_margin_ticks = 1.25;
/// The clocks run at most this much fast or slow, which nobody notices.
constexpr double steering_rate = 0.08;
/// A clock that is further off jumps. It jumps back more reluctantly, since that repeats time.
constexpr double jump_forward_s = 0.1;
constexpr double jump_back_s = 0.5;
/// A sample that is further off means that the server or this program was stopped.
constexpr double outlier_s = 1;

}  // namespace

void TickClock::Estimate::add(double sample, double outlier) {
  if (samples == 0 || std::abs(sample - mean) > outlier) *this = {.mean = sample};
  samples = std::min(samples + 1, averaged_samples);
  deviation += (std::abs(sample - mean) - deviation) / samples;
  mean += (sample - mean) / samples;
}

double TickClock::free_time(Time now) const {
  return ticks_when_paced_ + ticks_per_s_ * net::seconds_in(now - paced_at_);
}

void TickClock::set_pace(Time now, double ticks_per_s) {
  if (ticks_per_s == ticks_per_s_) return;
  ticks_when_paced_ = free_time(now);
  paced_at_ = now;
  had_another_pace_ = ticks_per_s_ != 0;
  ticks_per_s_ = ticks_per_s;
  restart();
}

void TickClock::restart() { arrival_ = delivery_ = {}; }

std::uint16_t TickClock::stamp(Time now) const {
  return static_cast<std::uint16_t>(std::llround(free_time(now) * clock_steps_per_tick));
}

void TickClock::on_snapshot(Time now, const replication::SnapshotHead& head, Duration round_trip) {
  const bool first = !running();
  const double outlier = outlier_s * ticks_per_s_;
  arrival_.add(static_cast<double>(head.tick.count) - free_time(now), outlier);
  round_trip_ticks_ = net::seconds_in(round_trip) * ticks_per_s_;
  // Until input at the new pace has been answered, an offset compares two clocks that ran apart.
  const bool is_stale = had_another_pace_ && now - paced_at_ < 2 * round_trip;
  if (head.clock_offset && !is_stale) {
    const std::int64_t expected =
        std::llround((arrival_.mean + round_trip_ticks_) * clock_steps_per_tick);
    const std::int64_t steps = expected + static_cast<std::int16_t>(*head.clock_offset - expected);
    delivery_.add(static_cast<double>(steps) / clock_steps_per_tick, outlier);
  }
  if (!first) return;
  input_offset_ = wanted_input_offset();
  draw_offset_ = wanted_draw_offset();
  steered_at_ = free_time(now);
}

double TickClock::wanted_input_offset() const {
  const double delivery = delivery_.samples > 0
                              ? delivery_.mean + jitter_allowance * delivery_.deviation
                              : arrival_.mean + round_trip_ticks_;
  return delivery + input_margin_s * ticks_per_s_;
}

double TickClock::wanted_draw_offset() const {
  return arrival_.mean - jitter_allowance * arrival_.deviation - draw_margin_ticks;
}

Tick TickClock::tick_to_sample(Time now, Tick last_sampled) const {
  const double time = input_time(now);
  const Tick begun{static_cast<std::int64_t>(time)};
  const bool too_late = time - std::floor(time) > input_margin_s / 2 * ticks_per_s_;
  return begun > last_sampled && too_late ? begun + 1 : begun;
}

void TickClock::steer(Time now) {
  const double most = steering_rate * (free_time(now) - steered_at_);
  steered_at_ = free_time(now);
  const auto approach = [&](double& offset, double wanted) {
    const double error = wanted - offset;
    const bool jumps = error > jump_forward_s * ticks_per_s_ || -error > jump_back_s * ticks_per_s_;
    offset += jumps ? error : std::clamp(error, -most, most);
  };
  approach(input_offset_, wanted_input_offset());
  approach(draw_offset_, wanted_draw_offset());
}

}  // namespace sametick::client
