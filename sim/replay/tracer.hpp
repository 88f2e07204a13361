#pragma once

#include <lua.hpp>

#include <functional>
#include <string>
#include <vector>

#include "sim/replay/cause_tracker.hpp"
#include "sim/script/sandbox/script_observer.hpp"

namespace sametick::replay {

/// One write to a field, and what was behind it.
struct Change {
  Tick tick;
  /// Null for the world's own: `random.NAME`, `tile(x, y)`, `map.size` and `event.NAME`.
  EntityId entity;
  Name kind;
  /// As a save names it. An entity is spawned and destroyed in the field `exists`.
  std::string field;
  Value before;
  Value after;
  /// The line that wrote it. Both are empty if no script did.
  std::string file;
  int line = 0;
  /// See CauseTracker::cause.
  std::string cause;
};

/// As in `tick 1412: imp 37: hp 15 -> 12 at combat.lua:31, action "hurt", sent by ...`.
std::string to_string(const Change& change, const Wording& wording);

/// Which changes are wanted. What is empty lets all through.
struct TraceFilter {
  EntityId entity;
  /// Any entity that is, or is controlled by, the player of this name.
  std::string player;
  Name kind;
  /// Also lets its parts through, as `body` does `body.mass`. Without it, the engine's bookkeeping,
  /// draws and events are left out.
  std::string field;
  Tick from;
};

/// Lists the changes to a match as it runs. It keeps a copy of the wanted fields, and compares the
/// entities that were written to with it after each call into the engine, so it misses no way of
/// writing.
class Tracer final : public WorldObserver, public ScriptObserver {
 public:
  using Sink = std::function<void(const Change& change)>;

  Tracer(const Header& header, TraceFilter filter, Sink sink);

  /// The host to make the match with.
  MatchHost observing(MatchHost host);
  /// Starts from the match as it stands, which must outlive its steps.
  void follow(Match& match);
  /// To be called after each step.
  void end_tick(const Report& report);
  /// Lists what has changed in a world that was loaded, for this cause.
  void compare_loaded(const std::string& cause);

  /// It knows the entities of the change that the sink is being given.
  const Wording& wording() const { return wording_; }

  bool follows_changes() const override { return true; }
  void begin_phase(TickPhase phase) override;
  void begin_command(const Command& command) override;
  void begin_call(std::string_view function, EntityId self, Ticket ticket) override;
  void end_call() override;
  Ticket action_queued() override;
  void action_delayed(EntityId target, const Name& action, Tick due) override;
  Ticket delayed_action_due(EntityId target, const Name& action, Tick due) override;
  void timer_started(EntityId id, const Name& timer) override;
  Ticket timer_due(EntityId id, const Name& timer) override;
  void moved(EntityId id, std::optional<Cell> wall, std::span<const EntityId> bodies) override;
  void drew(const Name& stream, std::uint64_t draws) override;
  void tile_replaced(Cell cell, const Name& before, const Name& after) override;
  void map_replaced(Cell size_before) override;
  void emitted(const Event& event) override;
  void begin_script() override { compare_written(); }
  void after_native(const Sandbox& /*sandbox*/) override { compare_written(); }

 private:
  /// The wanted fields of the entity in a slot, as they were last seen.
  struct Copy {
    EntityId id;
    Name kind;
    bool alive = false;
    std::vector<SavedField> fields;
  };

  bool wants(EntityId id) const;
  bool wants_of_world(std::string_view field, bool unasked) const;
  std::string running_line() const;
  void compare_written();
  void compare(EntityId id);
  void compare_fields(const Copy& copy);
  void tell(EntityId id, const Name& kind, std::string_view field, const Value& before,
            const Value& after);

  TraceFilter filter_;
  Sink sink_;
  bool wants_motion_;
  Wording wording_;
  CauseTracker causes_{wording_};
  const World* world_ = nullptr;
  lua_State* lua_ = nullptr;
  /// While it is set, it stands in for the tracker's cause.
  std::function<std::string()> given_cause_;
  std::vector<Copy> copies_;
  std::vector<EntityId> written_;
  std::vector<SavedField> read_;
};

}  // namespace sametick::replay
