#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <sametick/sim/world.hpp>

#include "protocol/replication/track.hpp"

namespace sametick::replication {

using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

/// Counts the changes to the entities of one slot, and wraps.
using Revision = std::uint32_t;
/// Just below the wrap, so that every match crosses it and a fault there cannot hide.
inline constexpr Revision first_revision = UINT32_MAX - 16;

/// Whether a revision came after `seen`, and no later than `current`.
constexpr bool is_between(Revision revision, Revision seen, Revision current) {
  return revision - seen - 1 < current - seen;
}

/// The world as viewers may be told of it, kept once for all of them.
///
/// It turns each tick's report into revisions, so that a viewer learns with one comparison whether
/// an entity has anything new. An entity that only keeps to its track has not. Updating costs what
/// the report lists.
class Scene {
 public:
  /// All that a viewer reads of an entity that has not changed. A thousand viewers read hundreds
  /// each in every tick, so it is small.
  struct Glimpse {
    /// In quarters of a tile, rounded down.
    std::int16_t x = 0;
    std::int16_t y = 0;
    Revision revision = first_revision;

    static constexpr int shift = 14;
  };

  /// For the viewer whose turn it is: see `next_note`.
  using Note = std::uint16_t;

  struct Mark {
    Vec position;
    /// That of its last change other than a new track.
    Revision detail_revision = first_revision;
    /// It is on the grid: alive, visible and with a look.
    bool listed = false;
    /// It, or one of its states, is not for everyone.
    bool guarded = false;
    bool gliding = false;
  };

  struct State {
    Value value;
    Revision revision = 0;
  };

  struct Record {
    /// Null if the slot holds nothing that can be sent.
    EntityId id;
    EntityId owner;
    Track track;
    std::uint16_t kind = 0;
    /// As on the wire.
    std::uint8_t team = 0;
    /// Who controls it, or whose seat it is.
    std::optional<PlayerNumber> player;
    // When each part last changed.
    Revision track_revision = 0;
    Revision entry_revision = 0;
    Revision look_revision = 0;
    std::uint32_t square = 0;
    std::uint32_t place_in_square = 0;
    /// Null for its kind's.
    std::unique_ptr<Look> look;
    /// Unset while it has had only its kind's animation.
    std::optional<Tick> animation_start;
    /// One for each of SentKind::states.
    std::vector<State> states;
  };

  struct SentState {
    /// Its place among all the states of the kind.
    std::size_t index = 0;
    Audience audience;
    /// What a client takes it to be until told otherwise.
    Value usual;
  };

  struct SentKind {
    Audience audience;
    std::vector<SentState> states;
    bool guarded = false;
  };

  /// Reads the whole world, which must outlive this and stay where it is.
  explicit Scene(const World& world);

  /// After each step, unless it brought a new map: that takes a new scene.
  void update(const Report& report);
  /// When every viewer has had its turn.
  void end_frame();

  const World& world() const { return *world_; }
  const Mark& mark(Slot slot) const { return marks_[slot]; }
  Revision revision(Slot slot) const { return glimpses_[slot].revision; }
  // These two go by slot.
  const Glimpse* glimpses() const { return glimpses_.data(); }
  Note* notes() { return notes_.data(); }
  const Record& record(Slot slot) const { return records_[slot]; }
  /// Null unless the entity could be sent as of the last update.
  const Record* find(EntityId id) const;
  const SentKind& kind(const Record& record) const { return kinds_[record.kind]; }
  /// The flag states of seats that audiences of kinds and states name.
  std::span<const Name> groups() const { return groups_; }

  /// Those who joined, left or changed in a way that can be sent, in this frame. May repeat.
  std::span<const PlayerNumber> changed_players() const { return changed_players_; }
  /// Grows with each such change.
  std::uint64_t seats_revision() const { return seats_revision_; }
  bool tiles_changed() const { return tiles_changed_; }

  /// One that no slot has yet, and never zero.
  Note next_note();

  /// Whether anything that is or was near this place has moved or changed in this frame.
  bool stirred_near(Vec middle, Fixed reach) const;

  /// At least the listed entities that are within reach. The caller may write to it until the next
  /// call.
  std::span<Slot> near(Vec middle, Fixed reach);

 private:
  /// Squares are 8 tiles wide.
  static constexpr int square_shift = 19;

  static constexpr std::size_t block_slots = 8;

  struct Square {
    /// Padded to a whole number of blocks.
    std::vector<Slot> members;
    std::uint32_t count = 0;
    std::uint64_t stirred_in = 0;
  };

  struct Area {
    std::uint32_t left, top, right, bottom;
  };

  Area area_around(Vec middle, Fixed reach) const;
  std::uint32_t square_at(Vec position) const;
  void read(EntityId id);
  bool read_entry(Record& record, Revision next);
  bool read_look(Record& record, Revision next);
  bool read_states(Record& record, Revision next);
  void place(Slot slot, Vec position);
  void follow(Slot slot);
  void set_track(Slot slot, const Track& track);
  void list(Slot slot, bool listed);
  void remove(EntityId id);
  void note_player(const Record& record);

  const World* world_;
  Tick tick_;
  int tick_rate_;
  std::vector<SentKind> kinds_;
  std::vector<Name> groups_;
  std::vector<Glimpse> glimpses_;
  std::vector<Note> notes_;
  std::vector<Mark> marks_;
  std::vector<Record> records_;
  std::uint32_t columns_;
  std::uint32_t rows_;
  std::vector<Square> squares_;
  std::vector<Slot> near_;
  /// Those whose tracks move. One can stop without being in any report, by running into a wall.
  std::vector<Slot> gliders_;
  std::vector<Slot> last_gliders_;
  std::vector<std::uint64_t> followed_in_;
  std::uint64_t updates_ = 1;
  std::vector<PlayerNumber> changed_players_;
  std::uint64_t seats_revision_ = 0;
  bool tiles_changed_ = false;
  std::uint64_t frame_ = 1;
  /// As first_revision.
  Note note_ = UINT16_MAX - 64;
};

}  // namespace sametick::replication
