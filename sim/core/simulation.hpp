#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <set>
#include <vector>

#include <sametick/sim/world.hpp>

#include "sim/core/image_keeper.hpp"
#include "sim/core/motion_history.hpp"
#include "sim/core/paths/open_areas.hpp"
#include "sim/core/paths/path_finder.hpp"
#include "sim/core/physics/broad_phase.hpp"
#include "sim/core/physics/contacts.hpp"
#include "sim/core/physics/loose_grid.hpp"
#include "sim/core/store/checks.hpp"
#include "sim/core/store/entity_store.hpp"
#include "sim/core/store/timing_wheel.hpp"
#include "sim/core/world_observer.hpp"

namespace sametick {

enum class Phase : std::uint8_t {
  between_ticks,
  /// Commands and timers.
  before_think,
  /// Think, Act, Move and Touch.
  from_think,
  commit,
  /// A function threw something other than Error, and the tick was left half done.
  broken,
};

struct RandomStream {
  Name name;
  std::uint64_t draws = 0;
};

/// Actions that wait for an Act phase. It is empty between ticks: what is sent later than the last
/// Act phase goes to its target's delayed actions.
struct ActionQueue {
  struct Entry {
    EntityId target;
    FunctionIndex function;
    std::uint8_t argument_count;
    WorldObserver::Ticket ticket;
  };

  std::vector<Entry> entries;
  /// The arguments of all entries, in the order of the entries.
  std::vector<Value> arguments;
};

/// What a player's saved data comes to under the present rules.
struct SavedStates {
  std::vector<Field> values;
  /// What the migration has taken away.
  std::vector<Name> erased;
};

/// What is behind a World. Its functions lie in one file for each part of the tick; those of World
/// check their arguments and lie in the world_*.cpp files.
struct Simulation {
  Simulation(std::shared_ptr<const Catalog> shared_catalog, std::uint64_t world_seed);

  // ---- State: with the entities and the map, all that a save holds.

  std::shared_ptr<const Catalog> catalog;
  std::uint64_t seed;
  Tick tick;
  /// Something was spawned or destroyed between ticks.
  bool unsettled = false;
  /// The streams are sorted by name.
  std::vector<RandomStream> streams;
  EntityStore store;
  TileMap map;
  std::optional<Cell> main_area;
  /// Null unless the rules compensate for lag.
  std::unique_ptr<MotionHistory> history;

  // ---- Indexes, which follow from the state.

  /// The live entities that are not asleep, in id order, except for those still in `joining`.
  std::vector<Slot> awake;
  std::vector<Slot> joining;
  /// The entities with each of these marks, in no order.
  std::vector<Slot> spawning;
  std::vector<Slot> dying;
  std::vector<Slot> waking;
  std::vector<Slot> kept_awake_outside_tick;
  std::vector<Slot> shoved;
  std::vector<Slot> with_input_edges;
  /// The seats, indexed by player number, and the same without the gaps.
  std::vector<EntityId> seat_by_number;
  std::vector<EntityId> seats;
  /// Each entity with a timer or a delayed action has one alarm, for the earliest of them. One
  /// that is more than a lap ahead waits in the ordered set, where it costs nothing until then.
  TimingWheel near_alarms;
  std::pmr::unsynchronized_pool_resource alarm_memory;
  std::pmr::set<std::pair<Tick, Slot>> far_alarms{&alarm_memory};
  /// Each awake entity with a thinker comes up here no later than that is due.
  TimingWheel thinkers;
  /// Every entity by its body, and those with a waking radius by that.
  LooseGrid places;
  LooseGrid watchers;
  PathFinder paths;
  OpenAreas areas;
  /// Null until an image is first asked for.
  std::unique_ptr<ImageKeeper> image_keeper;
  std::uint64_t map_hash = 0;
  std::uint64_t last_checksum = 0;
  /// Whether the motion of the awake entities may have changed since it was hashed.
  bool motion_unhashed = false;

  // ---- Within a tick. All keep their memory.

  Phase phase = Phase::between_ticks;
  /// The world that functions are handed, and the entity whose function is running.
  World* world = nullptr;
  World::ListObserver list_observer;
  WorldObserver* observer = nullptr;
  EntityId caller;
  /// The slots below this have had their turn in this tick's Think phase.
  Slot turn = 0;
  ActionQueue queued;
  ActionQueue running;
  std::vector<Sweep> sweeps;
  std::vector<SweptBody> swept;
  std::size_t swept_count = 0;
  std::vector<std::pair<Slot, WallHit>> wall_hits;
  std::vector<Contact> touches;
  BroadPhase broad_phase{store, places, catalog->instructions};
  ContactSolver solver{store, sweeps, catalog->switches};
  /// The entities whose hooks are about to run.
  std::vector<Slot> destroyed_now;
  std::vector<Slot> spawned_now;
  std::vector<Slot> slept_now;
  std::vector<Slot> woken_now;
  std::vector<Slot> due_now;
  /// The report that is being gathered, and the last one.
  Report next_report;
  /// The teams and groups whose members that report lists, and which have not changed since.
  std::vector<std::pair<Audience, Report::Range>> settled_audiences;
  /// For that report, by the seat's id and the state.
  std::map<std::pair<std::uint64_t, Name>, SavedChange> pending_saves;
  Report report;
  std::uint64_t work = 0;

  // ---- tick.cpp

  void step(World& host, std::span<const Command> commands);
  void begin(TickPhase next) const {
    if (observer != nullptr) observer->begin_phase(next);
  }
  void think();
  void think_if_due(Slot slot);
  /// To be called whenever a thinker may have become due sooner.
  void schedule_thinker(Slot slot);
  void write_report();
  std::uint64_t refresh_checksum();
  /// Throws Error for an id that names nothing.
  Slot slot_of(EntityId id) const {
    if (!store.exists(id)) refuse_id(id);
    return id.slot();
  }
  [[noreturn]] static void refuse_id(EntityId id);
  /// The same, and also for the match or a seat.
  Slot slot_on_map(EntityId id) const;
  void require_on_map(Vec point) const;
  void require_boundary(std::string_view verb) const;
  void call(FunctionIndex function, const Call& call, WorldObserver::Ticket ticket = 0);
  /// Runs one of a kind's hooks, if the entity has it.
  void call_hook(Slot slot, FunctionIndex KindEntry::* hook);
  void fault(EntityId id, std::string message);
  bool in_tick_body() const { return phase == Phase::before_think || phase == Phase::from_think; }
  /// The tick of the next Think phase.
  Tick next_think() const { return phase == Phase::before_think ? tick : tick + 1; }

  // ---- commands.cpp

  void apply(std::span<const Command> commands);
  void apply(const Join& join);
  void apply(const Leave& leave);
  void apply(const SetInput& command);
  void apply(const SetLag& command);
  void apply(const Choose& choose);
  void apply(const Operate& operate);
  EntityId seat_for(PlayerNumber player) const;
  void list_seats();
  void give_input(Slot slot, const Input& input);

  // ---- saved_states.cpp

  void apply(const LoadSaved& load);
  void apply(const SetRanks& command);
  SavedStates fit_saved(PlayerNumber player, const std::vector<Field>& data) const;
  /// Notes as changes whatever differs from the data that the states came from.
  void install_saved(Slot seat, const SavedStates& states, const std::vector<Field>& data);
  void note_save(Slot seat, const Name& state, const Value& value, bool erased);
  void report_saves();

  // ---- actions.cpp

  void fire_timers();
  void act();
  void enqueue(Slot slot, FunctionIndex function, std::span<const Value> arguments,
               WorldObserver::Ticket ticket);
  void reset_alarm(Slot slot);

  // ---- move_and_touch.cpp

  void move();
  bool is_blocked_for(Slot walker, Cell cell) const;
  /// Without the part of its input that leads into a body that blocks walkers.
  Steering steering_past_bodies(Slot slot) const;
  void move_with_care(Slot slot, SweptBody*& next_swept);
  void touch();
  void find_contacts();
  void alert_watchers();
  void resolve_contacts();
  void run_touch_hooks();
  /// Lists an entity in the grids by how it now stands.
  void locate(Slot slot);
  /// The entity has appeared where it is, and no query is rewound to before that.
  void note_arrival(Slot slot) {
    if (history)
      history->arrive(slot, store.hot[slot].motion.position,
                      tick + (phase == Phase::between_ticks ? 1 : 0));
  }

  // ---- lifecycle.cpp

  Slot spawn(KindIndex kind, Vec position);
  void destroy(Slot slot, Life how);
  /// `with_sleep` is false when only what was asked for between ticks is committed.
  void commit(bool with_sleep);
  void begin_lives();
  void reclaim(Slot slot);

  // ---- sleep.cpp

  /// Wakes a sleeper, and calls off a request to sleep that has been made.
  void wake(Slot slot);
  /// Wakes an entity, and also overrules a request to sleep that is made later in this tick.
  void keep_awake(Slot slot);
  /// Only wakes the entity whose own function is running, so that it can still choose to sleep. Any
  /// other entity is kept awake.
  void keep_awake_unless_self(Slot slot);
  void admit_joiners();
  void choose_sleepers();
  bool can_sleep(Slot slot) const;
  void put_to_sleep(Slot slot);
  void take_wakers();
  void run_wake_hooks();
  /// Has a thinker that is overdue run in the next Think phase, and keep its period from there.
  void resume_thinker(Slot slot);

  // ---- world_observer.cpp

  void observe(WorldObserver* given);
  void tell_of_moves();
  void tell_of_collisions();

  // ---- world_tiles.cpp

  void install_map(TileMap new_map);
};

}  // namespace sametick
