#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sametick/sim/commands.hpp>
#include <sametick/sim/error.hpp>
#include <sametick/sim/rules.hpp>
#include <sametick/sim/saved_world.hpp>
#include <sametick/sim/version.hpp>

namespace sametick {

/// Something for clients to show. The world keeps none.
struct Event {
  Name name;
  std::vector<Field> fields;
  /// An event with a place reaches only those who see that place, and may be lost on the way. One
  /// without reaches its whole audience for certain.
  std::optional<Vec> position;
  Audience audience;
  /// Whose owner or team the audience means.
  EntityId subject;

  friend bool operator==(const Event&, const Event&) = default;
};

/// A function that threw Error, a command that did not fit, or a chain of actions that was cut off.
struct Fault {
  /// Both may be empty.
  EntityId entity;
  Name kind;
  std::string message;
};

/// What a host must store for a player who is no bot and has an identity.
struct SavedChange {
  PlayerNumber player{};
  std::string identity;
  Name state;
  /// May be unset, which must be stored as such.
  Value value;
  /// A migration has taken the state away.
  bool erased = false;

  friend bool operator==(const SavedChange&, const SavedChange&) = default;
};

/// What a tick did, together with what was done to the world since the tick before. Ids are in
/// order.
struct Report {
  Tick tick;
  std::uint64_t checksum = 0;
  std::vector<EntityId> spawned;
  /// Position or velocity changed.
  std::vector<EntityId> moved;
  /// Anything else was written.
  std::vector<EntityId> changed;
  /// Reclaimed. Each stopped being alive in this tick or the one before.
  std::vector<EntityId> removed;
  std::vector<Cell> changed_tiles;
  bool new_map = false;
  std::vector<Event> events;
  std::vector<Fault> faults;

  /// The seats that were in an event's audience when it was emitted, in order. There are none for
  /// the audience "everyone".
  std::span<const EntityId> recipients_of(std::size_t event) const {
    return std::span(recipients)
        .subspan(recipient_ranges[event].first, recipient_ranges[event].count);
  }
  struct Range {
    std::size_t first = 0;
    std::size_t count = 0;

    friend bool operator==(const Range&, const Range&) = default;
  };
  /// For each event, a part of `recipients`, which events may share.
  std::vector<Range> recipient_ranges;
  std::vector<EntityId> recipients;
  /// Those of `changed` that only have new input, and the facing that goes with it.
  std::vector<EntityId> only_input;
  /// The last value of each saved state that changed, or that a player's data lacked on joining.
  std::vector<SavedChange> saves;
};

struct Player {
  PlayerNumber number{};
  std::string name;
  std::string identity;
  bool bot = false;
  Fixed sight;
  /// As SetLag has it.
  Fixed lag;

  friend bool operator==(const Player&, const Player&) = default;
};

/// Narrows a query. The default lets everything through.
struct Filter {
  /// This kind, and those that extend it.
  Name kind;
  EntityId except;
  Name team;
  Name except_team;
  /// Only those whose middle is in line of sight of the query's.
  bool in_sight = false;
  /// A seat, or the entity that it controls: entities count where World::position_seen_by has them.
  EntityId seen_by;
};

struct RayHit {
  Vec point;
  /// Null when the ray hit a tile.
  EntityId entity;
  /// The tile that was hit, if no entity was.
  Cell cell;
};

struct PathStep {
  /// The point to head for now.
  Vec next;
  /// The length of the whole path, in steps along the axes.
  int steps = 0;
};

/// Open cells that are joined along their sides.
struct OpenArea {
  /// From 1, in the reading order of the areas' first cells. A wall has 0.
  std::uint32_t number = 0;
  std::uint32_t cells = 0;
  bool reaches_edge = false;
};

struct Simulation;
struct WorldImage;

/// One match: a pure function of its rules, its seed and its commands.
///
/// Worlds share nothing, so each may live on its own thread; one world is for one thread at a time,
/// its const functions too. Every function throws Error for an unknown name, a value out of range
/// or an id that names nothing, unless it says otherwise, and has then changed nothing. A reference
/// or span that it returns is valid until the world next changes.
class World {
 public:
  /// Starts with 64 x 64 cells of the first tile type. Throws Error if the rules do not fit
  /// together.
  explicit World(Rules rules, std::uint64_t seed = 0);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // ---- Time

  /// Runs one tick. If a function throws anything but Error, that comes out of here, and the world
  /// refuses to step or save until it is loaded again.
  const Report& step(std::span<const Command> commands = {});
  /// The tick that is running, or else the last one that ran.
  Tick tick() const;
  const Rules& rules() const;
  /// Covers all that can affect play, and costs only what is awake or has changed. During a tick it
  /// stays as it was before that tick.
  std::uint64_t checksum() const;
  /// Only between ticks.
  SavedWorld save() const;
  void load(const SavedWorld& saved);

  struct Memory {
    /// What the entities hold between ticks. It is counted the same on every machine, and is near
    /// what they really take.
    std::uint64_t bytes = 0;
    /// How many calls have thrown Error, since the world was made or loaded, because they would
    /// have passed Limits::memory_bytes.
    std::uint64_t refusals = 0;
  };
  Memory memory() const;

  // For Sametick's own recorder: sim/core/world_image.hpp describes these.
  WorldImage image() const;
  void prepare_image() const;
  void load(const WorldImage& image);

  // ---- Lives

  /// The entity can be found, read and written at once. Its spawn hook runs at the next commit, and
  /// it first acts in the tick after that. A spawn between ticks is committed as the next one
  /// begins.
  EntityId spawn(const Name& kind, Vec position = {});
  /// Hides it at once, and reclaims it at the next commit. Returns false, and does nothing, if it
  /// is not alive: of two who take one thing, only the first gets true.
  bool destroy(EntityId id);
  /// Destroys all but the match and the seats, without their destroy hooks.
  void clear();
  /// Neither of these throws. An entity that is not alive still exists, and can be read and
  /// written, until it is reclaimed.
  bool alive(EntityId id) const;
  bool exists(EntityId id) const;
  const Kind& kind(EntityId id) const;
  /// Where that kind stands in kinds().
  std::size_t kind_index(EntityId id) const;
  /// The match's kind, the seats', and then those of the rules.
  std::span<const Kind* const> kinds() const;
  /// Whether it is of that kind, or of one that extends it.
  bool is(EntityId id, const Name& kind) const;

  // ---- States

  /// The state's declaration, or null if the entity's kind has none of that name.
  const StateSpec* state_spec(EntityId id, const Name& state) const;
  bool has(EntityId id, const Name& state) const { return state_spec(id, state) != nullptr; }
  const Value& get(EntityId id, const Name& state) const;
  /// Converts as conform() does. `Value{}` unsets. Does not wake a sleeper.
  void set(EntityId id, const Name& state, Value value);
  /// With a handle, these calls do not search for the name. It outlasts load(). Throws Error
  /// if no kind has the state.
  StateHandle state_handle(const Name& state) const;
  /// Null if the entity's kind does not have the state. The entity must exist.
  const Value* find(EntityId id, StateHandle state) const;
  const Value& get(EntityId id, StateHandle state) const;
  void set(EntityId id, StateHandle state, Value value);
  /// Changes a list in place: takes out `removed` items from index `first` on, and puts others in.
  /// An unset state counts as an empty list.
  void splice(EntityId id, const Name& state, std::size_t first, std::size_t removed,
              std::span<const Value> inserted);
  /// These two change a part of a state, and check only that part. A path has a key or an index for
  /// each step, as Value::at takes them: `List{2, "durability"}`. Unset takes a key out of a map.
  void set_at(EntityId id, const Name& state, std::span<const Value> path, Value value);
  void splice_at(EntityId id, const Name& state, std::span<const Value> path, std::size_t first,
                 std::size_t removed, std::span<const Value> inserted);
  /// Told of a list as set() replaces it or its entity is reclaimed, so that a host of
  /// scripts can keep it for those who hold it. It must not change the world. It outlasts load().
  using ListObserver = std::function<void(EntityId id, const Name& state, const Value& list)>;
  void observe_lists(ListObserver observer);
  /// All of them, in the order of its kind's declarations.
  std::span<const Value> states(EntityId id) const;

  // ---- Motion and bodies. Whatever could move an entity, or change what it touches, wakes it.

  Vec position(EntityId id) const;
  /// Touches nothing on the way. The place must be on the map.
  void teleport(EntityId id, Vec position);
  Vec velocity(EntityId id) const;
  void set_velocity(EntityId id, Vec velocity);
  /// Adds `impulse / mass` to the velocity, unless the body is immovable.
  void push(EntityId id, Vec impulse);
  /// A force that acts in every tick until it is set to zero.
  Vec force(EntityId id) const;
  void set_force(EntityId id, Vec force);
  /// In turns, from 0 up to 1.
  Fixed facing(EntityId id) const;
  void set_facing(EntityId id, Fixed turns);
  Vec forward(EntityId id) const { return direction(facing(id)); }
  std::optional<Body> body(EntityId id) const;
  void set_body(EntityId id, const std::optional<Body>& body);
  const Controller& controller(EntityId id) const;
  void set_controller(EntityId id, const Controller& controller);

  // ---- Other properties

  /// May be null, or no longer alive.
  EntityId owner(EntityId id) const;
  void set_owner(EntityId id, EntityId owner);
  /// Empty for none. A seat's team passes to the entity that it controls.
  const Name& team(EntityId id) const;
  void set_team(EntityId id, const Name& team);
  /// An invisible entity is sent only to the player who controls it.
  bool visible(EntityId id) const;
  void set_visible(EntityId id, bool visible);
  /// An inactive entity does not think, move or touch, and no query of an area finds it. Its timers
  /// and actions go on.
  bool active(EntityId id) const;
  void set_active(EntityId id, bool active);
  /// Whether other bodies and rays meet it. Walls stop it either way.
  bool collidable(EntityId id) const;
  void set_collidable(EntityId id, bool collidable);
  /// Null if it has none.
  const Look* look(EntityId id) const;
  void set_look(EntityId id, Look look);

  // ---- Behaviour

  /// Replaces its thinker. The new one is due in the next Think phase.
  void set_thinker(EntityId id, const Thinker& thinker);
  /// Puts off, or brings forward, its thinker's next call. Both calls wake it. To sleep until then,
  /// use a timer: sleep suspends a thinker.
  void think_at(EntityId id, Tick tick);
  /// Queues an action, which wakes the target when it runs. Returns false, and does nothing, if the
  /// target is not alive or its kind lacks the action.
  bool send(EntityId target, const Name& action, std::span<const Value> arguments,
            std::int64_t delay_ticks = 0);
  bool send(EntityId target, const Name& action, std::initializer_list<Value> arguments = {},
            std::int64_t delay_ticks = 0) {
    return send(target, action, std::span(arguments.begin(), arguments.size()), delay_ticks);
  }
  /// After at least one tick, wakes the entity and queues the action of the timer's name, if its
  /// kind has one. Replaces a timer of that name.
  void start_timer(EntityId id, const Name& timer, std::int64_t ticks, bool repeats = false);
  /// A repeating timer whose period is `ticks` and so many millionths of a tick. It fires on the
  /// tick nearest to each exact time, so that rounding does not pile up.
  void repeat_timer(EntityId id, const Name& timer, std::int64_t ticks, std::int32_t millionths);
  void stop_timer(EntityId id, const Name& timer);
  /// When it is due, if it is running.
  std::optional<Tick> timer(EntityId id, const Name& timer) const;
  void emit(Event event);

  /// From a named stream, which no draw from another stream affects. Both ends are included.
  std::int64_t random(const Name& stream, std::int64_t min, std::int64_t max);
  /// From 0 up to 1.
  Fixed random(const Name& stream) { return Fixed::from_raw(random(stream, 0, Fixed::scale - 1)); }

  // ---- Sleep

  bool asleep(EntityId id) const;
  /// Asks to stop and sleep at the next commit. Waking beats this; a kind that cannot sleep and an
  /// entity that a player controls refuse. Both calls do nothing to an entity that is not alive.
  void sleep(EntityId id);
  void wake(EntityId id);
  Fixed waking_radius(EntityId id) const;
  void set_waking_radius(EntityId id, Fixed radius);

  // ---- The match and its players

  EntityId match() const;
  /// In the order of their numbers.
  std::span<const EntityId> seats() const;
  /// Null if no player has that number.
  EntityId seat(PlayerNumber player) const;
  const Player& player(EntityId seat) const;
  void set_sight(EntityId seat, Fixed sight);
  /// Hands a player an entity, or none. The entity that it had, and the player that this one had,
  /// are let go. When a player leaves, the entity that it still has after the hook is destroyed.
  void control(EntityId seat, EntityId entity);
  /// The living entity that a seat controls, or null.
  EntityId controlled_by(EntityId seat) const;
  /// The seat that controls an entity, or null.
  EntityId seat_of(EntityId entity) const;
  InputState input(EntityId id) const;
  /// How a bot or a monster steers. Input to a seat passes to the entity that it controls. If
  /// it comes from another entity after this one's turn to think, its edges show in the next tick.
  void set_input(EntityId id, const Input& input);
  /// Whether a seat is in the audience of something about `subject`. Either may be null or gone: a
  /// spectator, who has no seat, is only in the audience "everyone".
  bool in_audience(EntityId seat, const Audience& audience, EntityId subject) const;

  // ---- Tiles

  const TileMap& map() const;
  /// `cells` index Rules::tiles, row by row; without them, all are the first type. Entities stay,
  /// are brought onto the new map, and wake.
  void set_map(int width, int height, std::vector<TileIndex> cells = {});
  TileIndex tile_index(const Name& tile) const;
  const TileType& tile(Cell cell) const;
  /// Wakes what is on the cell.
  void set_tile(Cell cell, const Name& tile);
  /// The first call after a wall has changed goes over the whole map.
  OpenArea open_area(Cell cell) const;
  /// A cell of the area where play goes on, for a map that has several. A new map has none.
  std::optional<Cell> main_area() const;
  void set_main_area(Cell cell);

  // ---- Queries. They find sleepers too, and give ids in order.

  /// All that are alive or, given a kind, those of that kind and of the kinds that extend it.
  std::vector<EntityId> entities(const Name& kind = {}) const;
  std::size_t count(const Name& kind = {}) const;
  std::size_t awake_count() const;
  /// Those whose body, or whose position if they have no body, reaches into an area.
  std::vector<EntityId> in_circle(Vec middle, Fixed radius, const Filter& filter = {}) const;
  std::vector<EntityId> in_box(Vec middle, Vec half_size, const Filter& filter = {}) const;
  /// The one whose position is nearest, within a radius, or null. The lower id wins a tie.
  EntityId nearest(Vec point, Fixed radius, const Filter& filter = {}) const;
  /// The first solid tile, or collidable body that passes the filter, on a line from a point on the
  /// map. A trigger counts only when the filter names a kind.
  std::optional<RayHit> cast_ray(Vec from, Vec to, const Filter& filter = {}) const;
  /// Where a player saw an entity, by that player's lag. It is the present position if the player
  /// was not sent the entity, if either of them has appeared or been teleported since, and if the
  /// viewer is no seat and has none. Throws Error without Rules::lag_compensation.
  Vec position_seen_by(EntityId id, EntityId viewer) const;
  /// The way round solid tiles, for a body of that half size, if there is one of at most
  /// `max_steps`. All who head for the same cell share one search.
  std::optional<PathStep> find_path(Vec from, Vec to, Fixed half_size = {},
                                    int max_steps = 256) const;
  /// Grows with the effort that calls have taken, so that a host of scripts can bound it. It
  /// is not saved, so behaviour must not read it, but a call adds the same on every machine.
  std::uint64_t work() const;

 private:
  friend class WorldProbe;

  std::unique_ptr<Simulation> simulation_;
};

}  // namespace sametick
