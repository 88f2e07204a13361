#pragma once

#include <cstdint>

#include "protocol/transport/time.hpp"

namespace sametick::server {

/// Decides when a room's frames and ticks are due: a fixed timestep with bounded catch-up (Glenn
/// Fiedler, "Fix Your Timestep!").
///
/// In a frame the room serves its clients, and runs at most one tick. A room that is paused or
/// slowed still has frames at the game's rate, most of them with no tick. The pacer changes when
/// ticks run, and never what a tick does.
class TickPacer {
 public:
  enum class State : std::uint8_t {
    /// Ticks are due at the game's rate times the speed.
    running,
    /// Frames go on, and no tick is due. The room may be paused, halted or held.
    paused,
    /// The room is paused, and owes ticks that run as fast as they can.
    stepping,
    /// Nothing is due until the room is woken.
    resting,
    /// No tick will run again. Frames go on, so that the clients can be told.
    stopped,
  };

  /// How late a tick began, and how much of that will not be made up.
  struct Lag {
    net::Duration lateness{};
    bool gave_up = false;
  };

  /// A room that is further behind than this gives up the lost time, and so slows down. The bound
  /// covers a stall of several ticks, and keeps the burst that follows too short to take the game
  /// out of its players' hands.
  static constexpr net::Duration max_catch_up = std::chrono::milliseconds(250);

  TickPacer(net::Time now, int tick_rate) { restart(now, tick_rate); }

  State state() const;
  /// When the next frame is due.
  net::Time deadline() const;

  /// Call it at or after the deadline. Returns whether the frame has a tick.
  bool begin_frame(net::Time now);
  /// Call it in a frame that has a tick, before the tick runs.
  Lag begin_tick(net::Time now);

  /// Counts from now, for a new match. The pause and the speed are kept.
  void restart(net::Time now, int tick_rate);
  /// Also forgets the steps that are owed.
  void set_paused(bool paused);
  /// Pauses, once this many more ticks have run.
  void step(std::uint32_t ticks);
  /// 1 is the game's own rate.
  void set_speed(double speed);
  void rest() { resting_ = true; }
  /// Ends a rest. The time that it took is not made up.
  void wake();
  /// No tick is due until the next restart, whatever the pause says.
  void halt() {
    halted_ = true;
    steps_owed_ = 0;
  }
  /// No tick is due while it is held, and the time is not made up. The pause and the steps are
  /// kept.
  void set_held(bool held);
  void stop() { stopped_ = true; }

  bool paused() const { return paused_; }
  bool held() const { return held_; }
  bool stands_still() const { return paused_ || halted_ || held_; }
  double speed() const { return speed_; }
  std::uint32_t steps_owed() const { return halted_ || held_ ? 0 : steps_owed_; }
  double ticks_per_s() const { return tick_rate_ * speed_; }
  /// How long ago the last tick was due, in ticks. It is 0 during a pause.
  double ticks_since_last(net::Time now) const;

 private:
  net::Time due_at(std::int64_t ticks) const;

  int tick_rate_ = 1;
  double speed_ = 1;
  bool paused_ = false;
  bool resting_ = false;
  bool halted_ = false;
  bool held_ = false;
  bool stopped_ = false;
  std::uint32_t steps_owed_ = 0;
  /// Ticks are due at whole multiples of the period after this, so that errors do not add up.
  net::Time origin_;
  std::int64_t ticks_since_origin_ = 0;
  /// The next frame is due at once, and becomes the origin.
  bool needs_origin_ = false;
  net::Time last_frame_at_;
};

}  // namespace sametick::server
