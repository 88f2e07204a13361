#pragma once

#include <vector>

#include "protocol/messages/input_messages.hpp"
#include "protocol/replication/client/replica.hpp"
#include "sim/core/values/button_edges.hpp"

namespace sametick::client {

/// Client-side prediction with server reconciliation, as QuakeWorld introduced it (see Glenn
/// Fiedler, "What Every Programmer Needs To Know About Game Networking"). It samples the input once
/// a tick, keeps the changes that the server has not consumed, and runs the player's entity through
/// them ahead of the server.
class Predictor {
 public:
  /// Notes the moment, in ticks, at which the player is now shown the others.
  void saw(double moment) { seen_ = moment; }
  /// Returns the call's number.
  std::uint64_t set_input(const Input& input);
  const Input& held() const { return merger_.held(); }
  std::uint64_t input_applied() const { return call_applied_; }

  /// Starts a new epoch. What the player holds stays held.
  void restart();
  /// Starts again from the replica's newest snapshot, and replays the input since.
  void reconcile(const replication::Replica& replica);
  /// Samples the input for this tick, unless it is past that, and predicts up to it.
  void advance(Tick tick, const replication::Replica& replica);
  Tick tick() const { return tick_; }

  /// Puts the changes that the server has not consumed into a packet.
  void fill(replication::InputPacket& packet) const;
  bool has_pending() const { return !pending_.empty(); }

  /// Where to draw the entity, part of the way to the next tick. It takes the keys as they are
  /// held now, so that a key shows in the very next frame. Unset if it cannot be predicted.
  std::optional<Motion> drawn(Fixed fraction, const replication::Replica& replica) const;

  std::uint64_t corrections() const { return corrections_; }
  std::uint64_t changes() const { return changes_; }

 private:
  struct Pending {
    replication::InputChange change;
    /// The last call of set_input that it covers.
    std::uint64_t call = 0;
  };

  Input next_input() const;
  void sample(Tick tick);
  Motion predict(Motion motion, Tick from, Tick to, const replication::Replica& replica) const;

  InputMerger merger_;
  /// The last push since the last sample, which may be over already.
  std::optional<Input> brief_push_;
  /// The moment that is shown, and the one that was when the input last changed.
  std::optional<double> seen_;
  std::optional<double> seen_at_input_;
  std::uint64_t calls_ = 0;
  std::uint64_t call_applied_ = 0;

  /// Unset until the epoch's first sample, which is always sent.
  std::optional<Input> sampled_;
  std::vector<Pending> pending_;
  std::uint64_t consumed_ = 0;
  /// What the server holds.
  Input applied_;

  Tick tick_;
  /// The entity's predicted motion at `tick_`.
  Motion motion_;
  /// Null while nothing is predicted.
  EntityId entity_;
  /// What is left of recent corrections, which are drawn away over a few ticks.
  Vec smoothing_;
  std::uint64_t corrections_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace sametick::client
