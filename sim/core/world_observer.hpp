#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <sametick/sim/world.hpp>

// How the tracer and the profiler look into a tick. A world that nobody observes pays one untaken
// branch at each of these points.

namespace sametick {

enum class TickPhase : std::uint8_t {
  commands,
  timers,
  think,
  act,
  move,
  collide,
  touch,
  commit,
  report,
};

std::string_view to_string(TickPhase phase);

/// Is told what a world does, as it does it. It must not change the world.
class WorldObserver {
 public:
  /// The observer's own number for a queued action, which it gets back when that runs. 0 is none.
  using Ticket = std::uint32_t;

  virtual ~WorldObserver() = default;

  /// Whether it will call WorldProbe::take_written, and wants to hear of `moved`.
  virtual bool follows_changes() const { return false; }

  virtual void begin_phase(TickPhase /*phase*/) {}
  virtual void begin_command(const Command& /*command*/) {}
  virtual void begin_call(std::string_view /*function*/, EntityId /*self*/, Ticket /*ticket*/) {}
  virtual void end_call() {}

  virtual Ticket action_queued() { return 0; }
  virtual void action_delayed(EntityId /*target*/, const Name& /*action*/, Tick /*due*/) {}
  virtual Ticket delayed_action_due(EntityId /*target*/, const Name& /*action*/, Tick /*due*/) {
    return 0;
  }
  virtual void timer_started(EntityId /*id*/, const Name& /*timer*/) {}
  virtual Ticket timer_due(EntityId /*id*/, const Name& /*timer*/) { return 0; }

  /// An entity may have moved: by itself, into a wall, or against other bodies.
  virtual void moved(EntityId /*id*/, std::optional<Cell> /*wall*/,
                     std::span<const EntityId> /*bodies*/) {}
  virtual void drew(const Name& /*stream*/, std::uint64_t /*draws*/) {}
  virtual void tile_replaced(Cell /*cell*/, const Name& /*before*/, const Name& /*after*/) {}
  virtual void map_replaced(Cell /*size_before*/) {}
  virtual void emitted(const Event& /*event*/) {}
};

/// What tools may do to a World, and its users may not.
class WorldProbe {
 public:
  enum class Usual : bool { left_out, included };

  /// The observer may be null. It outlasts a load.
  static void observe(World& world, WorldObserver* observer);
  /// Adds the entities that may have been written to since the last call, other than by physics.
  /// One may come more than once.
  static void take_written(const World& world, std::vector<EntityId>& written);
  /// Adds an entity's fields as a save names them, even during a tick. Unless `only` is empty, it
  /// keeps to those that is_within() that.
  static void read_fields(const World& world, EntityId id, std::string_view only, Usual usual,
                          std::vector<SavedField>& fields);
  /// The names of the engine's own fields, less those of timers and delayed actions.
  static std::vector<std::string> engine_fields();
};

/// Whether a field is that one, or a part of it, as `body.mass` is of `body`.
inline bool is_within(std::string_view field, std::string_view whole) {
  return field.starts_with(whole) &&
         (whole.empty() || field.size() == whole.size() || field[whole.size()] == '.' ||
          field[whole.size()] == '(' || field[whole.size()] == '[');
}

}  // namespace sametick
