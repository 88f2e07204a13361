#pragma once

#include <vector>

#include <sametick/sim/world.hpp>

#include "sim/core/store/entity_store.hpp"

namespace sametick {

/// The field of a save that holds it. It follows from earlier ticks, so it is neither hashed nor
/// compared.
inline constexpr std::string_view motion_history_field = "motion_history";

/// Where entities were in the last few ticks, for lag compensation (Yahn Bernier, "Latency
/// Compensating Methods in Client/Server In-game Protocol Design and Optimization"). It keeps the
/// steps of those that moved, so what stands still costs nothing.
class MotionHistory {
 public:
  /// Of the entities that move in one tick, those past this count are not rewound across it.
  static constexpr std::size_t max_steps_per_tick = 65536;

  explicit MotionHistory(std::int64_t ticks) : depth_(static_cast<std::size_t>(ticks)) {}

  /// The entity has appeared here, and is not rewound to before the end of this tick.
  void arrive(Slot slot, Vec position, Tick tick);
  /// To be called once in each tick, when its contacts are resolved, after which entities only
  /// arrive. The two lists hold all that may have moved, and the first is in order.
  void record(const EntityStore& store, std::span<const Slot> awake, std::span<const Slot> shoved,
              Tick tick);

  /// Where an entity was, so many ticks before the end of `tick`, which is running or has just
  /// ended. Nothing if it has arrived since.
  std::optional<Vec> position(const EntityStore& store, Slot slot, Tick tick, Fixed lag) const;
  /// How far, along either axis, any entity has come within that lag.
  Fixed reach(Fixed lag) const;

  Value save(const EntityStore& store) const;
  /// Call it when the entities are loaded. An unset value is no history. Throws Error.
  void load(const EntityStore& store, Tick tick, const Value& saved);

 private:
  /// In 1/64 tile, which is an eighth of what a client's picture may be off.
  struct Coarse {
    static constexpr int shift = 10;

    std::int32_t x = 0;
    std::int32_t y = 0;

    friend bool operator==(Coarse, Coarse) = default;
  };
  struct Step {
    Slot slot = 0;
    Coarse way;
  };
  struct Frame {
    /// In the order of their slots.
    std::vector<Step> steps;
    std::int32_t longest = 0;
  };
  struct Trail {
    /// As of the last recorded tick, or its arrival.
    Coarse place;
    Tick arrival;
  };

  static Coarse coarse(Vec position);
  static Coarse step_in(const Frame& frame, Slot slot);
  Vec position_after(const EntityStore& store, Slot slot, Tick tick) const;

  std::size_t depth_;
  Tick newest_;
  /// The newest first.
  std::vector<Frame> frames_;
  std::vector<Trail> trails_;
};

}  // namespace sametick
