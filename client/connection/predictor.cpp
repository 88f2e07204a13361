#include "client/connection/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sametick::client {
namespace {

/// Without word from the server, the entity is predicted no further than this.
constexpr int max_prediction_s = 3;
/// A larger correction is a teleport, and shows at once.
constexpr Fixed max_smoothed_correction = 2;
/// The share of a correction that is still drawn a tick later.
constexpr Fixed smoothing_kept = 0.7_fx;

void step(Motion& motion, const Input& input, const replication::Replica& replica) {
  const auto& [body, controller, force] = *replica.viewpoint().handling;
  move(motion, body, {controller, input, force}, replica.map(), replica.game().tick_rate);
}

/// As InputChange has it.
std::uint16_t lag_of(Tick tick, std::optional<double> moment) {
  if (!moment) return 0;
  const double steps =
      (static_cast<double>(tick.count) - *moment) * replication::clock_steps_per_tick;
  return static_cast<std::uint16_t>(std::lround(std::clamp<double>(steps, 1, UINT16_MAX)));
}

}  // namespace

std::uint64_t Predictor::set_input(const Input& input) {
  merger_.add(input);
  seen_at_input_ = seen_;
  if (pushes(input)) brief_push_ = input;
  return ++calls_;
}

void Predictor::restart() {
  sampled_.reset();
  seen_.reset();
  seen_at_input_.reset();
  brief_push_.reset();
  pending_.clear();
  consumed_ = 0;
  tick_ = {};
  entity_ = {};
  smoothing_ = {};
}

Input Predictor::next_input() const {
  const Input last = sampled_.value_or(Input{});
  Input input = merger_.merged(last.buttons);
  if (brief_push_ && !pushes(input) && !pushes(last)) {
    input.move_x = brief_push_->move_x;
    input.move_y = brief_push_->move_y;
  }
  return input;
}

void Predictor::sample(Tick tick) {
  // Presses keep until there is room again.
  if (pending_.size() >= replication::max_pending_inputs) return;
  const Input input = next_input();
  if (input != sampled_) {
    pending_.push_back({{tick, input, lag_of(tick, seen_at_input_ ? seen_at_input_ : seen_)}});
    ++changes_;
  }
  (pending_.empty() ? call_applied_ : pending_.back().call) = calls_;
  sampled_ = held_part(input);
  seen_at_input_.reset();
  merger_.clear_presses();
  brief_push_.reset();
}

Motion Predictor::predict(Motion motion, Tick from, Tick to,
                          const replication::Replica& replica) const {
  to = std::min(to, replica.head().tick + max_prediction_s * replica.game().tick_rate);
  Input input = applied_;
  auto next = pending_.begin();
  for (Tick tick = from + 1; tick <= to; tick = tick + 1) {
    for (; next != pending_.end() && next->change.tick <= tick; ++next) input = next->change.input;
    step(motion, input, replica);
  }
  return motion;
}

void Predictor::advance(Tick tick, const replication::Replica& replica) {
  // After the server was stopped for a while, the clock is set back by more than is worth waiting.
  const bool set_back = tick_ - tick > replica.game().tick_rate / 4;
  if (tick <= tick_ && !set_back) return;
  sample(tick);
  if (entity_) {
    motion_ = set_back ? predict(replica.head().own, replica.head().tick, tick, replica)
                       : predict(motion_, tick_, tick, replica);
  }
  smoothing_ = within(smoothing_, 0.001_fx) ? Vec{} : smoothing_ * smoothing_kept;
  tick_ = tick;
}

void Predictor::reconcile(const replication::Replica& replica) {
  const replication::SnapshotHead& head = replica.head();
  const auto newly_consumed = std::min<std::size_t>(
      static_cast<std::uint16_t>(head.inputs_consumed - consumed_), pending_.size());
  if (newly_consumed > 0) {
    applied_ = pending_[newly_consumed - 1].change.input;
    call_applied_ = pending_[newly_consumed - 1].call;
    pending_.erase(pending_.begin(),
                   pending_.begin() + static_cast<std::ptrdiff_t>(newly_consumed));
    consumed_ += newly_consumed;
  }

  const EntityId entity = replica.viewpoint().handling ? replica.viewpoint().entity : EntityId{};
  const bool continues = entity && entity == entity_;
  entity_ = entity;
  if (continues && head.tick > tick_) motion_ = predict(motion_, tick_, head.tick, replica);
  tick_ = std::max(tick_, head.tick);
  if (!entity) return;
  const Motion motion = predict(head.own, head.tick, tick_, replica);
  if (continues && motion.position != motion_.position) {
    ++corrections_;
    smoothing_ += motion_.position - motion.position;
  }
  if (!continues || !within(smoothing_, max_smoothed_correction)) smoothing_ = {};
  motion_ = motion;
}

void Predictor::fill(replication::InputPacket& packet) const {
  packet.first = static_cast<std::uint16_t>(consumed_);
  packet.lag = lag_of(tick_, seen_);
  for (const Pending& pending : pending_) packet.changes.push_back(pending.change);
}

std::optional<Motion> Predictor::drawn(Fixed fraction, const replication::Replica& replica) const {
  if (!entity_ || !replica.viewpoint().handling) return std::nullopt;
  Motion next = motion_;
  step(next, next_input(), replica);
  const Vec from = motion_.position + smoothing_;
  const Vec to = next.position + smoothing_ * smoothing_kept;
  return Motion{from + (to - from) * fraction, next.velocity};
}

}  // namespace sametick::client
