#pragma once

#include "protocol/messages/viewpoint.hpp"
#include "protocol/replication/server/input_queue.hpp"
#include "protocol/replication/server/interest_set.hpp"
#include "protocol/replication/server/replicator.hpp"

namespace sametick::replication {

/// Replicates the world to one client, and keeps what that client has been told.
class ClientReplicator {
 public:
  /// A spectator has no number.
  explicit ClientReplicator(std::optional<PlayerNumber> player) : player_(player) {}

  /// Until a player's Join has run, the world's seat of that number may still be somebody else's.
  void set_waiting_to_join(bool waiting) { waiting_to_join_ = waiting; }
  /// The seat with whose rights the client sees. It is null for a spectator, and while waiting.
  EntityId seat(const World& world) const {
    return player_ && !waiting_to_join_ ? world.seat(*player_) : EntityId{};
  }

  /// Takes from a packet what bears on replication: the client's epoch, clock and gaze. Returns
  /// false if the packet is of an earlier epoch, and its input must then be passed over.
  /// `since_tick` is how long ago the world's last tick was due, in ticks.
  bool handle_feedback(const Replicator& replicator, const InputPacket& packet,
                       net::Sequence sequence, double since_tick);

  /// Queues messages and writes the snapshots that are due. Call it once in every frame. Snapshots
  /// acknowledge what `inputs` has consumed, and each epoch restarts that count.
  void send(Replicator& replicator, Workspace& workspace, net::Time now,
            net::Connection& connection, InputQueue& inputs,
            const net::SendDatagram& send_datagram);

  /// Asks the processor for the memory that `send` will read.
  void prefetch() const { interest_.prefetch(); }
  /// Where the client looked from in the last frame.
  Vec eye() const { return observer_.eye; }

 private:
  /// While this stays the same, so do a player's viewpoint, rights and HUD.
  struct OwnEdits {
    EntityId seat;
    EntityId entity;
    std::array<std::uint32_t, 3> counts{};

    friend bool operator==(const OwnEdits&, const OwnEdits&) = default;
  };

  /// Returns whether those may have changed since the last call.
  bool note_own_edits(const Replicator& replicator);
  void follow_entity(const World& world);
  void begin_epoch(Replicator& replicator, net::Connection& connection);
  void send_messages(Replicator& replicator, net::Connection& connection);
  void take_verdicts(net::Connection& connection);
  void place(const Replicator& replicator);
  void place_spectator(const Replicator& replicator);
  void set_viewpoint(const Viewpoint& viewpoint);
  void send_snapshots(const Replicator& replicator, Workspace& workspace, net::Time now,
                      net::Connection& connection, const InputQueue& inputs,
                      const net::SendDatagram& send_datagram);

  std::optional<PlayerNumber> player_;
  bool waiting_to_join_ = false;
  /// The replicator's epoch, game and timeline, as they were last sent.
  std::uint64_t epoch_ = 0;
  net::SharedBytes game_;
  net::SharedBytes timeline_;
  std::size_t next_band_ = 0;
  /// The client has named this epoch, and so has its map. Only then are snapshots of use to it.
  bool ready_ = false;

  net::Sequence inputs_sequence_ = 0;
  std::optional<std::uint16_t> clock_offset_;
  std::optional<Gaze> gaze_;

  std::optional<OwnEdits> own_edits_;
  // Each says that the client's own entities have changed since that part last looked.
  bool hud_is_stale_ = true;
  bool rights_are_stale_ = true;
  screen::Observer observer_;
  /// Where the client draws from.
  Motion own_;
  Viewpoint viewpoint_;
  /// The first packet that can have carried the present viewpoint. Unset once one is acknowledged.
  std::optional<net::Sequence> viewpoint_from_;
  InterestSet interest_;
  HudReplicator hud_replicator_;

  /// The next packet's number is at least this, which is one more than the last snapshot's.
  net::Sequence next_sequence_ = 0;
  SnapshotHead last_head_;
  net::Time last_snapshot_at_ = net::Time::min();
};

}  // namespace sametick::replication
