#pragma once

#include <array>
#include <memory>

#include <sametick/protocol/view.hpp>

#include "protocol/replication/limits.hpp"
#include "protocol/replication/server_messages.hpp"
#include "protocol/replication/track.hpp"
#include "protocol/transport/datagram.hpp"

namespace sametick::wire {
struct Entry;
struct Move;
struct Snapshot;
}  // namespace sametick::wire

namespace sametick::replication {

class Reader;

/// The entities in a client's view, as snapshots have told them.
///
/// Snapshots are lost and overtaken, so each part of an entity (its presence, motion, look and each
/// state) keeps the stamp of the packet that last wrote it, and only a later packet writes it
/// again. That is why a late packet never revives what has left.
class Mirror {
 public:
  /// The game must outlive this.
  explicit Mirror(const shown::Game& game) : game_(&game) {}

  /// Both throw Error, and may then have applied a part.
  void apply(Reader& reader, const wire::Snapshot& snapshot, net::Sequence sequence, Tick tick);
  void apply(LargeState large);

  /// Each on its newest track, in id order.
  void list(Tick tick, std::vector<shown::Entity>& entities) const;
  /// As they were between two recent ticks, with those that have left since. In id order.
  void list(Tick tick, Fixed fraction, std::vector<shown::Entity>& entities) const;
  /// The states that are set, of the match or of the client's own seat.
  std::vector<Field> states_of(std::size_t kind) const;

 private:
  /// Twice a packet's number and two. A LargeState takes the odd number after its packet's.
  using Stamp = std::uint64_t;

  /// More ticks than a frame ever lags behind by, but for a very bad link.
  static constexpr std::size_t kept_tracks = 8;

  struct Occupant {
    bool present = false;
    std::uint8_t team = 0;
    std::uint8_t track_count = 0;
    std::uint16_t kind = 0;
    std::optional<PlayerNumber> player;
    EntityId id;
    Tick entered;
    Tick left;
    Tick animation_start;
    Stamp life_stamp = 0;
    Stamp track_stamp = 0;
    Stamp look_stamp = 0;
    /// Newest first.
    std::array<Track, kept_tracks> tracks;
    /// Null for its kind's.
    std::unique_ptr<Look> look;
    /// Parts can come before the entry that gives the kind, so these grow as needed.
    std::vector<Value> states;
    std::vector<Stamp> state_stamps;

    const Track& track_at(Tick tick) const;
  };

  Occupant& occupant(Handle handle);
  void enter(const wire::Entry& entry, Stamp stamp, Tick tick);
  void exit(Handle handle, Stamp stamp, Tick tick);
  void move(const wire::Move& move, Stamp stamp, Tick tick);
  void set_state(Handle handle, std::size_t state, Value value, Stamp stamp);
  shown::Entity show(const Occupant& occupant, const Track& track, Vec position) const;

  const shown::Game* game_;
  std::vector<Occupant> occupants_;
  /// Those that left lately, oldest first, for frames that are still before that.
  std::vector<Occupant> departed_;
};

}  // namespace sametick::replication
