#pragma once

#include "protocol/messages/input_messages.hpp"
#include "protocol/transport/ring.hpp"
#include "sim/core/values/button_edges.hpp"

namespace sametick::replication {

/// The jitter buffer for one client's input. Whatever the client sends, it gives one input a tick.
class InputQueue {
 public:
  /// A change that is stamped for later than this is taken then.
  static constexpr std::int64_t max_lead_ticks = 512;

  /// Starts the count of changes again. What is held stays held.
  void restart();
  /// `next` is the tick that will run next.
  void accept(const InputPacket& packet, Tick next);
  /// Changes that came late are merged into one, which keeps their presses.
  Input take(Tick tick);

  std::uint64_t consumed() const { return consumed_; }
  std::uint64_t late() const { return late_; }
  /// How many ticks behind the client says that it saw the world when it gave the last input that
  /// was taken, or since then. Nothing if it has not said.
  std::optional<Fixed> reported_lag() const;

  void prefetch() const { waiting_.prefetch(); }

 private:
  net::Ring<InputChange> waiting_;
  InputMerger merger_;
  std::uint64_t consumed_ = 0;
  std::uint64_t late_ = 0;
  /// In clock steps, or zero.
  std::int64_t lag_ = 0;
};

}  // namespace sametick::replication
