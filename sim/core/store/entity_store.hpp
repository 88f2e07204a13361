#pragma once

#include <cassert>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <sametick/sim/world.hpp>

#include "sim/core/physics/movement/kept_body.hpp"
#include "sim/core/store/catalog.hpp"
#include "sim/core/store/slot_set.hpp"
#include "sim/core/values/period.hpp"

namespace sametick {

inline constexpr Tick never{std::numeric_limits<std::int64_t>::max()};

enum class Life : std::uint8_t {
  free,
  /// Spawned, and not yet committed.
  spawning,
  live,
  /// Destroyed, with its hook still to run.
  dying,
  /// Destroyed, with no hook to run.
  cleared,
};

/// What each phase asks of every awake entity.
struct Head {
  std::uint32_t generation = 0;

  // These are not saved or hashed: the index of the body, which most entities share with their
  // kind; shortcuts; and whether its hash is out of date.
  std::uint32_t body : 24 = 0;
  bool thinks : 1 = false;
  bool steered : 1 = false;
  bool watches : 1 = false;
  bool stale : 1 = false;

  KindIndex kind = 0;
  Life life = Life::free;
  bool has_body = false;
  bool visible = true;
  bool active = true;
  bool collidable = true;
  bool asleep = false;
  /// It has woken, and its hook is still to run.
  bool waking = false;
  /// It has asked to sleep.
  bool wants_sleep = false;
  /// Something else has woken it in this tick, which beats any request to sleep.
  bool kept_awake = false;
  /// It has appeared where it is, so whatever it overlaps, it has just begun to touch.
  bool fresh = false;

  bool alive() const { return life == Life::spawning || life == Life::live; }
};

/// What changes in every tick for a body that moves.
struct Hot {
  Motion motion;
  /// How far the last tick's contacts moved it after they had been found. Taking this off gives the
  /// place where its touches were last looked for, and so tells a new touch from one that goes on.
  Vec shove;
  std::uint64_t hash = 0;
};

struct Timer {
  Name name;
  Tick due;
  /// Zero if it does not repeat.
  Period period;
  /// As Period::advance leaves it.
  std::int32_t carry = Period::million / 2;

  friend bool operator==(const Timer&, const Timer&) = default;
};

struct DelayedAction {
  Name name;
  Tick due;
  List arguments;

  friend bool operator==(const DelayedAction&, const DelayedAction&) = default;
};

/// What most entities never need. To have none is the same as to have a default one.
struct Extra {
  /// Its `input` is the entity's held input.
  Steering steering;
  std::uint16_t pressed = 0;
  std::uint16_t released = 0;
  /// Edges that came after the entity's turn, for the next tick. Zero between ticks.
  std::uint16_t pressed_late = 0;
  std::uint16_t released_late = 0;
  /// The sum of the hashes of the entity's fields, less those of its input and facing, as of the
  /// last refresh.
  std::uint64_t hash_without_input = 0;
  Fixed waking_radius;
  /// For a seat, the entity that it controls; for that entity, the seat. Null, or one that exists.
  EntityId partner;
  /// The timers are sorted by name.
  std::vector<Timer> timers;
  /// The actions are in the order in which they were sent.
  std::vector<DelayedAction> delayed;
  /// When the earliest timer or delayed action is due. It is not saved or hashed.
  Tick alarm = never;
  /// Whether that is too far ahead for a timing wheel.
  bool alarm_is_far = false;
  /// What the look, the timers and the actions count as, as of the last refresh.
  std::uint64_t counted_bytes = 0;
  // These are large, and most ticks read only what lies before them.
  Player player;
  /// Replaces the kind's look.
  std::optional<Look> look;
};

struct Cold {
  Fixed facing;
  TeamIndex team = 0;
  /// `states` has room for this many pairs.
  std::uint8_t state_pairs = 0;
  FunctionIndex thinker = 0;
  /// The thinker is due at `think_from` and then every so many ticks, so that thinking writes
  /// nothing.
  std::int32_t think_every = 0;
  std::int32_t think_millionths = 0;
  std::uint32_t place_in_kind = 0;
  Tick think_from;
  EntityId owner;
  std::uint64_t hash = 0;
  /// A slot keeps the memory of both for its next entity.
  std::unique_ptr<Value[]> states;
  std::unique_ptr<Extra> extra;
};

/// Every entity, as parallel arrays indexed by slot, and their share of the checksum.
///
/// The share is a sum of hashes: one for each entity's motion, one for its other fields, one for
/// each state that is set, and one for each free slot. Whoever writes a field calls mark(); the
/// motion of awake entities needs no mark, since refresh() looks at all of it.
class EntityStore {
 public:
  explicit EntityStore(const Catalog& catalog);

  std::vector<Head> heads;
  std::vector<Hot> hot;
  std::vector<Cold> cold;
  /// While `lists_writes`, each entity that is marked or given input or a state is added, for
  /// whoever traces the world to take.
  std::vector<Slot> written;
  bool lists_writes = false;

  EntityId id(Slot slot) const { return EntityId::from_parts(slot, heads[slot].generation); }
  bool exists(EntityId entity) const {
    const Slot slot = entity.slot();
    return slot < heads.size() && id(slot) == entity && heads[slot].life != Life::free;
  }
  bool alive(EntityId entity) const { return exists(entity) && heads[entity.slot()].alive(); }
  const KindEntry& entry(Slot slot) const { return catalog_.entries[heads[slot].kind]; }
  /// Valid until the next set_body.
  const KeptBody& body(Slot slot) const { return bodies_[heads[slot].body]; }
  /// Head::body is an index into these.
  std::span<const KeptBody> kept_bodies() const { return bodies_; }
  std::span<const Value> states(Slot slot) const {
    return {cold[slot].states.get(), entry(slot).state_hashes.size()};
  }
  const Extra& extra(Slot slot) const { return cold[slot].extra ? *cold[slot].extra : no_extra_; }
  /// Marks the entity too.
  Extra& edit_extra(Slot slot);
  /// Costs less, but only the input, its edges and the entity's facing may then be changed.
  Extra& edit_input(Slot slot);
  /// The entities of a kind that exist, alive or not, in no order.
  std::span<const Slot> members(KindIndex kind) const { return members_[kind]; }

  /// How many of them are alive. Whoever ends a life calls count_death().
  std::size_t living(KindIndex kind) const { return living_[kind]; }
  void count_death(Slot slot) {
    assert(living_[heads[slot].kind] > 0);
    --living_[heads[slot].kind];
  }

  /// Takes the lowest free slot, for an entity that has its kind's first states and is otherwise
  /// blank. Throws Error at the limit.
  Slot add(KindIndex kind);
  void remove(Slot slot);
  /// Adds a slot at the end while a world is loaded. The slot is taken if a kind is given.
  void append(std::uint32_t generation, std::optional<KindIndex> kind);

  void set_body(Slot slot, const Body& body);
  /// Throws Error at the limit on memory.
  void set_state(Slot slot, std::size_t index, Value&& value);
  /// To be called before something is added to an Extra. Throws Error at the limit on memory.
  void claim_memory(std::uint64_t bytes);
  World::Memory memory() const { return memory_; }
  void mark(Slot slot);
  void list_write(Slot slot) {
    if (lists_writes && (written.empty() || written.back() != slot)) [[unlikely]]
      written.push_back(slot);
  }
  /// Brings the shortcuts in the entity's head up to date, and marks it.
  void update_shortcuts(Slot slot);

  /// Brings the hashes up to date, and returns their sum.
  std::uint64_t refresh(std::span<const Slot> awake);
  /// Takes a list that has served, so that who has moved can be gathered in its memory.
  void recycle(std::vector<EntityId>& list);
  /// Visits those that have moved or changed since the last report. Call it after refresh().
  template <typename Visit>
  void for_each_unreported(Visit visit) const {
    changed_.for_each(visit);
    new_input_.for_each(visit);
    for (const auto* ids : {&moved_, &moved_otherwise_}) {
      for (const EntityId entity : *ids) visit(entity.slot());
    }
  }
  /// Hands over who has moved and changed since the last call. Call it after refresh().
  void take_changes(Report& report);

 private:
  void require_memory(std::uint64_t bytes);
  void grow();
  void occupy(Slot slot, KindIndex kind);
  void vacate(Slot slot);
  void refresh_awake(std::span<const Slot> awake);
  void refresh_fields(Slot slot);
  void set_field_hash(Slot slot, std::uint64_t sum);
  std::uint64_t state_key(Slot slot, std::size_t index) const;
  std::uint64_t state_hash(Slot slot, std::size_t index) const;
  std::uint64_t free_hash(Slot slot) const;

  const Catalog& catalog_;
  const Extra no_extra_;
  std::vector<std::vector<Slot>> members_;
  std::vector<std::size_t> living_;
  /// The body of each kind, and then those of the entities that have their own.
  std::vector<KeptBody> bodies_;
  std::vector<std::uint32_t> free_bodies_;
  /// A heap with the lowest slot on top, so that which id comes next follows from which are free.
  std::vector<Slot> free_;
  World::Memory memory_;
  /// What has been claimed since the last refresh, which counts it exactly.
  std::uint64_t claimed_bytes_ = 0;
  /// What a new entity of each kind counts as.
  std::vector<std::uint64_t> first_bytes_;
  std::uint64_t sum_ = 0;
  std::vector<Slot> stale_;
  SlotSet changed_;
  SlotSet new_input_;
  std::vector<EntityId> moved_;
  std::vector<EntityId> moved_otherwise_;
};

}  // namespace sametick
