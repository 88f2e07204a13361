#pragma once

#include <sametick/client/client.hpp>

#include "client/controls/actions.hpp"

namespace sametick::controls {

/// Which keys are down, and the input that they add up to.
///
/// Most terminals report no releases. They send a press, nothing for the keyboard's repeat delay,
/// and then a press every few hundredths of a second, but only for the newest key. So:
///  - A first press holds until its first repeat is overdue. From rest it moves gently, since it
///  may
///    be a tap, and a button counts as tapped.
///  - A key that repeats is surely down, and is let go as soon as the repeats end.
///  - A key that was surely down when another came, or came together with it, is carried along
///    until the newer one ends. That gives diagonals, and moving while firing.
class HeldKeys {
 public:
  /// Without a delay, it starts from the longest usual one and learns the real one.
  explicit HeldKeys(std::optional<client::Duration> repeat_delay = {});

  /// Holds a key whose release will be reported.
  void hold(const std::string& key, const Action& action);
  void release(std::string_view key);
  /// Takes a press of a key whose release will not be reported.
  void press(const std::string& key, const Action& action, client::Time now);
  /// Analogue sticks, each of which counts while no key does its work. `move` is at most 1 long.
  void set_sticks(Vec move, Vec aim) { sticks_ = {move, aim}; }
  void release_all() {
    keys_.clear();
    sticks_ = {};
  }

  struct Pushed {
    Vec move;
    /// Zero if no key aims.
    Vec aim;
    std::uint16_t buttons = 0;
  };
  Pushed pushed(client::Time now);

 private:
  enum class Evidence : std::uint8_t { pressed, repeating, carried, reported };
  struct Key {
    std::string name;
    Action action;
    Evidence evidence = Evidence::reported;
    bool gentle = false;
    client::Time seen;
    /// The time between the last two presses, of which `seen` is the later.
    client::Duration last_gap{};
    client::Time expires = client::Time::max();
  };

  void expire(client::Time now);
  void press_again(Key& key, client::Time now);
  void press_new(const std::string& name, const Action& action, client::Time now);

  /// Oldest first.
  std::vector<Key> keys_;
  Pushed sticks_;
  client::Duration repeat_delay_;
  bool learns_;
};

}  // namespace sametick::controls
