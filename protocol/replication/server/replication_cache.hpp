#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <sametick/sim/presentation.hpp>
#include <sametick/sim/world.hpp>

#include "protocol/messages/dead_reckoning.hpp"
#include "sim/screen/observer.hpp"

namespace sametick::replication {

using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

/// Counts the changes to the entities of one slot, and wraps.
using Revision = std::uint32_t;
/// Revisions start just below the wrap, so that every match crosses it and a fault there cannot
/// hide.
inline constexpr Revision first_revision = UINT32_MAX - 16;

/// Whether a revision came after `seen`, and no later than `current`.
constexpr bool is_between(Revision revision, Revision seen, Revision current) {
  return revision - seen - 1 < current - seen;
}

/// The world as clients may be told of it, kept once for all of them.
///
/// It turns each tick's report into revisions, so that a client learns with one comparison whether
/// an entity has anything new. An entity that only keeps to its trajectory has not. Updating costs
/// what the report lists.
class ReplicationCache {
 public:
  /// All that a client reads of an entity that has not changed. A thousand clients read hundreds
  /// each in every tick, so it is small.
  struct CoarsePosition {
    /// The position is in quarters of a tile, rounded down.
    std::int16_t x = 0;
    std::int16_t y = 0;
    Revision revision = first_revision;

    static constexpr int shift = 14;
  };

  struct Mark {
    Vec position;
    /// The revision of the entity's last change other than a new trajectory.
    Revision detail_revision = first_revision;
    /// It is on the grid: alive, visible and with a look.
    bool listed = false;
    /// It, or one of its states, is not for everyone.
    bool guarded = false;
    bool moving = false;
  };

  struct State {
    Value value;
    Revision revision = 0;
  };

  struct Record {
    /// Null if the slot holds nothing that can be sent.
    EntityId id;
    EntityId owner;
    Trajectory trajectory;
    std::uint16_t kind = 0;
    /// The team's number as the wire has it: 0 is none.
    std::uint8_t team = 0;
    /// Who controls it, or whose seat it is.
    std::optional<PlayerNumber> player;
    // When each part last changed.
    Revision trajectory_revision = 0;
    Revision entry_revision = 0;
    Revision look_revision = 0;
    std::uint32_t cell = 0;
    std::uint32_t place_in_cell = 0;
    /// Null for its kind's.
    std::unique_ptr<Look> look;
    /// Unset while it has had only its kind's animation.
    std::optional<Tick> animation_start;
    /// One for each of SentKind::states.
    std::vector<State> states;
  };

  struct SentState {
    /// The state's place among all the states of its kind.
    std::size_t index = 0;
    Audience audience;
    /// What a client takes it to be until told otherwise.
    Value usual;
    /// Null unless it is a map, a record, or a list whose items are declared as states are.
    const StateSpec* structure = nullptr;
    std::vector<Audience> field_audiences;
  };

  struct SentKind {
    Audience audience;
    std::vector<SentState> states;
    bool guarded = false;
    /// What its entities give their owners.
    Fixed sight;
  };

  /// Reads the whole world, which must outlive this and stay where it is.
  ReplicationCache(const World& world, const Presentation& presentation);

  /// Call it after each step, unless that brought a new map, which takes a new cache.
  void update(const Report& report);
  /// When every client has had its turn.
  void end_frame();

  const World& world() const { return *world_; }
  const Mark& mark(Slot slot) const { return marks_[slot]; }
  Revision revision(Slot slot) const { return coarse_positions_[slot].revision; }
  std::size_t slots() const { return records_.size(); }
  /// These go by slot.
  const CoarsePosition* coarse_positions() const { return coarse_positions_.data(); }
  const Record& record(Slot slot) const { return records_[slot]; }
  /// Null unless the entity could be sent as of the last update.
  const Record* find(EntityId id) const;
  const SentKind& kind(const Record& record) const { return kinds_[record.kind]; }
  /// The flag states of seats that audiences of kinds and states name.
  std::span<const Name> groups() const { return groups_; }

  /// Changes whenever anything of an entity's may have, other than its motion, input and facing.
  /// That includes what is never sent, such as its timers.
  std::uint32_t edits(EntityId id) const {
    return id.slot() < edits_.size() ? edits_[id.slot()] : 0;
  }

  /// The players who joined, left or changed in a way that can be sent, in this frame. One may be
  /// listed twice.
  std::span<const PlayerNumber> changed_players() const { return changed_players_; }
  /// Grows with each such change.
  std::uint64_t seats_revision() const { return seats_revision_; }
  bool tiles_changed() const { return tiles_changed_; }

  /// Those of the entities that give a player sight.
  void find_eyes(EntityId seat, std::vector<screen::Eye>& eyes) const;

  /// Whether anything that is or was near this place has moved or changed in this frame.
  bool changed_near(Vec middle, Fixed reach) const;

  /// The slots of the listed entities that are within reach, and of some that are a little further.
  /// They lie in `room`, which grows as needed.
  std::span<Slot> near(Vec middle, Fixed reach, std::vector<Slot>& room) const;

 private:
  /// Cells are 8 tiles wide.
  static constexpr int cell_shift = 19;

  static constexpr std::size_t block_slots = 8;

  struct GridCell {
    /// Padded to a whole number of blocks.
    std::vector<Slot> members;
    std::uint32_t count = 0;
    std::uint64_t changed_in = 0;
  };

  struct Area {
    std::uint32_t left, top, right, bottom;
  };

  Area area_around(Vec middle, Fixed reach) const;
  std::uint32_t cell_at(Vec position) const;
  void count_edit(EntityId id);
  void list_eyes();
  void read(EntityId id);
  bool read_entry(Record& record, Revision next);
  bool read_look(Record& record, Revision next);
  bool read_states(Record& record, Revision next);
  void place(Slot slot, Vec position);
  void follow(Slot slot);
  void set_trajectory(Slot slot, const Trajectory& trajectory);
  void list(Slot slot, bool listed);
  void remove(EntityId id);
  void note_player(const Record& record);

  const World* world_;
  Tick tick_;
  int tick_rate_;
  std::vector<SentKind> kinds_;
  std::vector<Name> groups_;
  /// The entities that give sight, some of which may have gone, and their eyes in order of seat.
  std::vector<EntityId> sight_givers_;
  std::vector<std::pair<EntityId, screen::Eye>> eyes_;
  std::vector<CoarsePosition> coarse_positions_;
  std::vector<std::uint32_t> edits_;
  std::vector<Mark> marks_;
  std::vector<Record> records_;
  std::uint32_t columns_;
  std::uint32_t rows_;
  std::vector<GridCell> cells_;
  /// The entities whose trajectories move. One can stop without being in any report, by running
  /// into a wall.
  std::vector<Slot> movers_;
  std::vector<Slot> last_movers_;
  std::vector<std::uint64_t> followed_in_;
  std::uint64_t updates_ = 1;
  std::vector<PlayerNumber> changed_players_;
  std::uint64_t seats_revision_ = 0;
  bool tiles_changed_ = false;
  std::uint64_t frame_ = 1;
};

}  // namespace sametick::replication
