#pragma once

#include <optional>
#include <vector>

#include <sametick/sim/input.hpp>

#include "protocol/replication/limits.hpp"
#include "protocol/transport/bytes.hpp"
#include "protocol/transport/ring.hpp"

// Input travels as its changes, each stamped with the tick that it is meant for. A client repeats
// a change until a snapshot counts it as consumed, so steady input costs nothing.

namespace sametick::replication {

struct InputChange {
  /// On the wire, and in a packet that was read, only the low 16 bits.
  Tick tick;
  Input input;
};

/// Where a spectator looks.
struct Gaze {
  std::optional<PlayerNumber> followed;
  /// Counts if nobody is followed.
  Vec eye;

  friend bool operator==(const Gaze&, const Gaze&) = default;
};

struct InputPacket {
  std::uint16_t epoch = 0;
  std::uint16_t clock = 0;
  /// The low bits of how many changes came before these.
  std::uint16_t first = 0;
  std::vector<InputChange> changes;
  std::optional<Gaze> gaze;
};

net::Bytes encode_inputs(const InputPacket& packet);
/// Reuses the packet's memory. The bytes must be aligned to 8. Throws Error.
void read_inputs(net::ByteView bytes, InputPacket& packet);

/// The server's end. Whatever a client sends, this gives one input a tick.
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

  void prefetch() const { waiting_.prefetch(); }

 private:
  net::Ring<InputChange> waiting_;
  Input held_;
  std::uint64_t consumed_ = 0;
  std::uint64_t late_ = 0;
};

}  // namespace sametick::replication
