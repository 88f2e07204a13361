#pragma once

#include <cstdint>

#include <sametick/sim/fixed.hpp>

namespace sametick {

/// All that a player says in one tick, in the form that is sent, recorded and simulated. Every bit
/// pattern is valid, and none moves faster than a full push of the stick.
struct Input {
  static constexpr int max_buttons = 16;

  /// 127 is a full push.
  std::int8_t move_x = 0;
  std::int8_t move_y = 0;
  /// Zero for no aim. Otherwise an angle in 1/65,536 turn, whose lowest bit is ignored.
  std::uint16_t aim_angle = 0;
  /// One bit for each button that is down.
  std::uint16_t buttons = 0;
  /// The buttons that went down during the tick, even if they are up again.
  std::uint16_t taps = 0;

  /// No longer than 1.
  Vec move() const;
  void set_move(Vec vector);
  /// A unit vector, or zero for no aim.
  Vec aim() const;
  void set_aim(Vec vector);

  friend bool operator==(const Input&, const Input&) = default;
};

/// An entity's input as behaviour sees it.
struct InputState {
  /// The last input given, less its taps.
  Input held;
  /// The buttons that went down, and that came up, in this tick.
  std::uint16_t pressed = 0;
  std::uint16_t released = 0;

  friend bool operator==(const InputState&, const InputState&) = default;
};

}  // namespace sametick
