#pragma once

#include <array>
#include <map>
#include <memory>

#include <sametick/protocol/view.hpp>

#include "protocol/messages/dead_reckoning.hpp"
#include "protocol/messages/limits.hpp"
#include "protocol/messages/server_messages.hpp"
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
class EntityTable {
 public:
  /// The game must outlive this.
  explicit EntityTable(const shown::Game& game) : game_(&game) {}

  /// Each throws Error, and may then have applied a part.
  void apply(Reader& reader, const wire::Snapshot& snapshot, net::Sequence sequence, Tick tick);
  void apply(LargeState large);
  void apply(const StatePatch& change);

  /// Lists the entities in id order, each where its newest trajectory has it.
  void list(Tick tick, std::vector<shown::Entity>& entities) const;
  /// As they were between two recent ticks, with those that have left since. In id order.
  void list(Tick tick, Fixed fraction, std::vector<shown::Entity>& entities) const;
  /// The states that are set, of the match or of the client's own seat.
  std::vector<Field> states_of(std::size_t kind) const;

 private:
  /// Orders the writes to one part of an entity. Packet number n has the stamp 2n + 2, so that 0
  /// means never, and a LargeState that follows packet n fits in between as 2n + 3.
  using Stamp = std::uint64_t;

  /// An entity gets at most one new trajectory a tick, and only on a very bad link is a frame drawn
  /// further in the past than this many ticks.
  static constexpr std::size_t kept_trajectories = 8;

  struct Row {
    bool present = false;
    std::uint8_t team = 0;
    std::uint8_t trajectory_count = 0;
    std::uint16_t kind = 0;
    std::optional<PlayerNumber> player;
    EntityId id;
    Tick entered;
    Tick left;
    Tick animation_start;
    Stamp life_stamp = 0;
    Stamp trajectory_stamp = 0;
    Stamp look_stamp = 0;
    /// Newest first.
    std::array<Trajectory, kept_trajectories> trajectories;
    /// Null for its kind's.
    std::unique_ptr<Look> look;
    /// Parts can come before the entry that gives the kind, so these grow as needed.
    std::vector<Value> states;
    std::vector<Stamp> state_stamps;

    const Trajectory& trajectory_at(Tick tick) const;
  };

  Row& row(Handle handle);
  void enter(const wire::Entry& entry, Stamp stamp, Tick tick);
  void exit(Handle handle, Stamp stamp, Tick tick);
  void move(const wire::Move& move, Stamp stamp, Tick tick);
  void set_state(Handle handle, std::size_t state, Value value, Stamp stamp);
  shown::Entity show(const Row& row, const Trajectory& trajectory, Vec position) const;

  const shown::Game* game_;
  std::vector<Row> rows_;
  /// By handle and state, the last structure that came reliably, whatever has been shown since.
  std::map<std::pair<Handle, std::uint8_t>, Value> baselines_;
  /// The entities that left lately, oldest first. A frame that is drawn in the past still shows
  /// them.
  std::vector<Row> departed_;
};

}  // namespace sametick::replication
