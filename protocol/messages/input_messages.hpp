#pragma once

#include <optional>
#include <vector>

#include <sametick/sim/input.hpp>

#include "protocol/messages/limits.hpp"
#include "protocol/transport/bytes.hpp"

// Input travels as its changes, each stamped with the tick that it is meant for. A client repeats
// a change until a snapshot counts it as consumed, so steady input costs nothing.

namespace sametick::replication {

struct InputChange {
  /// The wire carries only the low 16 bits of the tick, so a packet that was read has only those.
  Tick tick;
  Input input;
  /// How far the moment that the player saw lies before that tick, in clock steps. Zero if unknown.
  std::uint16_t lag = 0;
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
  /// As InputChange has it, for input that would be given now.
  std::uint16_t lag = 0;
};

net::Bytes encode_inputs(const InputPacket& packet);
/// Reuses the packet's memory. The bytes must be aligned to 8. Throws Error.
void read_inputs(net::ByteView bytes, InputPacket& packet);

}  // namespace sametick::replication
