#pragma once

#include <bitset>
#include <functional>

#include "protocol/messages/limits.hpp"
#include "protocol/messages/server_messages.hpp"
#include "protocol/replication/server/replication_cache.hpp"
#include "protocol/replication/server/structured_states.hpp"
#include "protocol/replication/server/view_scratch.hpp"
#include "protocol/transport/datagram.hpp"
#include "protocol/transport/ring.hpp"
#include "sim/screen/observer.hpp"

namespace sametick::replication {

class SnapshotWriter;

/// Interest management for one client: which entities are in its view, and which of their parts it
/// is still owed.
///
/// It holds no copy of anything but structured states. A part is owed when the cache has a newer
/// revision of it, or when the packet that carried it was lost, and is then written as it stands at
/// that moment. When not all fits, a priority accumulator picks what goes first (Glenn Fiedler,
/// "State Synchronization").
class InterestSet {
 public:
  /// Takes a value that is too large for a snapshot, and the baseline that the client has of it, if
  /// there is one. Returns false if it must wait.
  using SendLarge = std::function<bool(Handle handle, std::size_t state, const Value& value,
                                       const Value& baseline)>;

  // ---- Each frame, in this order (interest_set.cpp, then interest_set_sending.cpp)

  /// Lets entities enter and leave, and notes what has changed. Costs next to nothing while the
  /// client and all around it stand still. `has_new_rights` says that the client's seat, entity,
  /// team or groups may have changed.
  void update(const ReplicationCache& cache, const screen::Observer& observer, bool has_new_rights,
              ViewScratch& scratch);
  /// Unless all that is owed is likely to fit, lets it grow more urgent and puts the most urgent
  /// first.
  void rank(const ReplicationCache& cache, std::size_t budget_bytes);
  /// Goes on with what is owed until the writer holds `until_bytes`. Returns false if it stopped
  /// because something did not fit.
  bool write(const ReplicationCache& cache, SnapshotWriter& writer, std::size_t until_bytes,
             const SendLarge& large);
  /// Records that all that was written since the last call went out in this packet.
  void sent(net::Sequence sequence);

  void on_verdict(net::Sequence sequence, bool acked);

  /// Whether write() has more to write in this frame.
  bool owes() const { return next_owed_ < owed_.size(); }
  /// Whether anything in view is moving.
  bool has_motion() const { return has_motion_; }

  void prefetch() const;

 private:
  enum class Presence : std::uint8_t { free, inside, leaving };

  /// The hot data of a handle: all that is read in a frame in which its entity has only kept to its
  /// trajectory.
  struct Probe {
    /// The slot of an entity that is inside. Otherwise it is zero, which is also the match's slot.
    Slot slot = 0;
    /// The last that was seen.
    Revision revision = 0;
  };

  /// The rest of what it takes to follow an entity that only comes, moves and goes.
  struct Member {
    Slot slot = 0;
    /// The low bits of the entity's.
    std::uint32_t generation = 0;
    /// Differs for each stay in the view, so that a late verdict cannot touch a later one.
    std::uint16_t stay = 0;
    Presence presence = Presence::free;
    bool in_owed : 1 = false;
    bool ever_sent : 1 = false;
    // What is owed.
    bool exit : 1 = false;
    bool entry : 1 = false;
    bool trajectory : 1 = false;
    bool look : 1 = false;
    bool states : 1 = false;

    bool owes() const { return exit || entry || trajectory || look || states; }
  };

  /// It is used only if the entity's kind has states.
  struct OwedStates {
    /// Where to go on among the states, so that the last get their turn.
    std::uint16_t next_state = 0;
    std::bitset<max_states> owed;
    /// The states that this client may see.
    std::bitset<max_states> granted;
  };

  /// A part is the index of a state, or one of these.
  enum Part : std::uint16_t { exit_part = max_states, entry_part, trajectory_part, look_part };

  struct SentPart {
    Handle handle = 0;
    std::uint16_t part = 0;
    std::uint16_t stay = 0;
  };

  struct Packet {
    net::Sequence sequence = 0;
    std::uint32_t parts = 0;
    std::uint32_t exits = 0;
    bool judged = false;
  };

  /// What decides which audiences a client is in.
  struct AudienceKey {
    EntityId seat;
    EntityId entity;
    Name team;
    std::vector<bool> groups;
  };

  bool update_audience_key(const ReplicationCache& cache, const screen::Observer& observer);
  void review_all(const ReplicationCache& cache, ViewScratch& scratch, bool new_audiences);
  void review(const ReplicationCache& cache, Handle handle, ViewScratch& scratch,
              bool new_audiences);
  void admit_newcomers(const ReplicationCache& cache, ViewScratch& scratch);
  bool is_pinned(Slot slot) const;
  bool may_see(const ReplicationCache& cache, Slot slot, Fixed reach, bool ask_audience) const;
  void admit(const ReplicationCache& cache, Slot slot);
  void begin_stay(const ReplicationCache& cache, Handle handle);
  void refresh(const ReplicationCache& cache, Handle handle);
  void dismiss(Handle handle);
  void release(Handle handle);
  void owe(Handle handle);

  bool write_parts(const ReplicationCache& cache, SnapshotWriter& writer, Handle handle,
                   const SendLarge& large);
  bool write_states(const ReplicationCache& cache, SnapshotWriter& writer, Handle handle,
                    const SendLarge& large);
  void record_sent(Handle handle, std::size_t part);
  void owe_again(const SentPart& lost);

  screen::Observer observer_;
  AudienceKey audience_key_;
  StructuredStates structures_;
  /// Frames for which audiences are still asked anew.
  int unsettled_frames_ = 0;
  /// The match, the client's seat and its entity, which are in view wherever they are.
  std::array<Slot, 3> pinned_{no_slot, no_slot, no_slot};
  std::array<Revision, 3> pinned_revisions_{};
  bool has_motion_ = false;
  /// An entity is waiting for a handle.
  bool crowded_ = false;
  // These four go by handle.
  std::vector<Probe> probes_;
  std::vector<Member> members_;
  std::vector<OwedStates> owed_states_;
  std::vector<std::uint32_t> priorities_;
  /// Whether they count in this frame.
  bool ranked_ = false;
  std::vector<Handle> free_;
  std::vector<Handle> owed_;
  /// The handles before this have had their turn, and the first `still_owed_` of them need another.
  std::size_t next_owed_ = 0;
  std::size_t still_owed_ = 0;
  /// Exits lie apart, since they alone need a look when their packet has arrived.
  net::Ring<SentPart> sent_parts_;
  net::Ring<SentPart> sent_exits_;
  net::Ring<Packet> packets_;
  /// What has been written since the last packet.
  Packet unsent_;
};

}  // namespace sametick::replication
