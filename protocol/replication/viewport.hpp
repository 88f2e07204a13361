#pragma once

#include <bitset>
#include <functional>

#include "protocol/replication/limits.hpp"
#include "protocol/replication/outlook.hpp"
#include "protocol/replication/scene.hpp"
#include "protocol/replication/server_messages.hpp"
#include "protocol/transport/datagram.hpp"
#include "protocol/transport/ring.hpp"

namespace sametick::replication {

class SnapshotWriter;

/// The entities in one client's view, and which of their parts the client is still owed.
///
/// It holds no copy of anything: a part is owed when the scene has a newer revision of it, or when
/// the packet that carried it was lost, and is then written as it stands at that moment.
class Viewport {
 public:
  /// Takes a value that is too large for a snapshot. Returns false if it must wait.
  using SendLarge = std::function<bool(Handle handle, std::size_t state, const Value& value)>;

  // ---- Each frame, in this order (viewport.cpp, then viewport_sending.cpp)

  /// Lets entities enter and leave, and notes what has changed. Costs next to nothing while the
  /// viewer and all around it stand still.
  void look(Scene& scene, const Outlook& outlook);
  /// Unless all that is owed is likely to fit, lets it grow more urgent and puts the most urgent
  /// first.
  void rank(Scene& scene, std::size_t budget_bytes);
  /// Goes on with what is owed until the writer holds `until_bytes`. Returns false if it stopped
  /// because something did not fit.
  bool write(Scene& scene, SnapshotWriter& writer, std::size_t until_bytes, const SendLarge& large);
  /// All that was written since the last call went in this packet.
  void sent(net::Sequence sequence);

  void on_verdict(net::Sequence sequence, bool acked);

  /// Whether write() has more to write in this frame.
  bool owes() const { return next_owed_ < owed_.size(); }
  /// Whether anything in view is moving.
  bool lively() const { return lively_; }

  void prefetch() const;

 private:
  enum class Stage : std::uint8_t { free, inside, leaving };

  /// All that is read of a handle in a frame in which its entity has only kept to its track.
  struct Probe {
    /// Of an entity that is inside. Otherwise it is zero, which is also the match's.
    Slot slot = 0;
    /// The last that was seen.
    Revision revision = 0;
  };

  /// All else that it takes to follow an entity that only comes, moves and goes.
  struct Watch {
    Slot slot = 0;
    /// The low bits of the entity's.
    std::uint32_t generation = 0;
    /// Differs for each stay in the view, so that a late verdict cannot touch a later one.
    std::uint16_t stay = 0;
    Stage stage = Stage::free;
    bool in_owed : 1 = false;
    bool ever_sent : 1 = false;
    // What is owed.
    bool exit : 1 = false;
    bool entry : 1 = false;
    bool track : 1 = false;
    bool look : 1 = false;
    bool states : 1 = false;

    bool owes() const { return exit || entry || track || look || states; }
  };

  /// Means nothing unless the entity's kind has states.
  struct Account {
    /// Where to go on among the states, so that the last get their turn.
    std::uint16_t next_state = 0;
    std::bitset<max_states> owed;
    /// The states that this viewer may see.
    std::bitset<max_states> granted;
  };

  /// A part is the index of a state, or one of these.
  enum Part : std::uint16_t { exit_part = max_states, entry_part, track_part, look_part };

  struct Carried {
    Handle handle = 0;
    std::uint16_t part = 0;
    std::uint16_t stay = 0;
  };

  struct Packet {
    net::Sequence sequence = 0;
    std::uint32_t parts = 0;
    bool judged = false;
  };

  /// What decides which audiences a viewer is in.
  struct Standing {
    EntityId seat;
    EntityId entity;
    Name team;
    std::vector<bool> groups;
  };

  bool update_standing(const Scene& scene, const Outlook& outlook);
  void review_all(Scene& scene, Scene::Note note, bool new_standing);
  void review(Scene& scene, Handle handle, Scene::Note note, bool new_standing);
  void admit_newcomers(Scene& scene, Scene::Note note);
  bool is_pinned(Slot slot) const;
  bool may_see(Scene& scene, Slot slot, Fixed reach, bool ask_audience) const;
  void admit(Scene& scene, Slot slot);
  void begin_stay(Scene& scene, Handle handle);
  void refresh(Scene& scene, Handle handle);
  void dismiss(Handle handle);
  void release(Handle handle);
  void owe(Handle handle);

  bool write_parts(Scene& scene, SnapshotWriter& writer, Handle handle, const SendLarge& large);
  bool write_states(const Scene::Record& record, SnapshotWriter& writer, Handle handle,
                    const SendLarge& large);
  void carry(Handle handle, std::size_t part);
  void settle(const Carried& carried, bool acked);

  Outlook outlook_;
  Standing standing_;
  /// Frames for which audiences are still asked anew.
  int unsettled_frames_ = 0;
  /// The match, the viewer's seat and its entity, which are in view wherever they are.
  std::array<Slot, 3> pinned_{no_slot, no_slot, no_slot};
  std::array<Revision, 3> pinned_revisions_{};
  bool lively_ = false;
  /// An entity is waiting for a handle.
  bool crowded_ = false;
  // These four go by handle.
  std::vector<Probe> probes_;
  std::vector<Watch> watches_;
  std::vector<Account> accounts_;
  std::vector<std::uint32_t> priorities_;
  /// Whether they count in this frame.
  bool ranked_ = false;
  std::vector<Handle> free_;
  std::vector<Handle> owed_;
  std::size_t next_owed_ = 0;
  net::Ring<Carried> carried_;
  net::Ring<Packet> packets_;
  std::uint32_t unsent_parts_ = 0;
};

}  // namespace sametick::replication
