#include "client/controls/held_keys.hpp"

#include <algorithm>

namespace sametick::controls {
namespace {

using namespace std::chrono_literals;

/// X11's. Other systems wait 250 to 600 ms.
constexpr client::Duration longest_usual_delay = 660ms;
constexpr client::Duration shortest_delay = 180ms;
constexpr client::Duration delay_slack = 80ms;
/// No finger presses a key twice within this.
constexpr client::Duration repeat_gap = 100ms;
constexpr client::Duration repeat_timeout = 130ms;
/// Two presses this close are one gesture.
constexpr client::Duration chord_gap = 120ms;
/// Over a half, which games take for a push that is meant.
constexpr Fixed gentle_push = 0.55_fx;

bool opposes(const Action& a, const Action& b) {
  return a.type == b.type &&
         (a.direction.x * b.direction.x < 0 || a.direction.y * b.direction.y < 0);
}

bool is_diagonal(const Action& action) {
  return action.direction.x != 0 && action.direction.y != 0;
}

/// On each axis, the newest key wins.
void push(Vec& vector, Cell direction) {
  if (direction.x != 0) vector.x = direction.x;
  if (direction.y != 0) vector.y = direction.y;
}

}  // namespace

HeldKeys::HeldKeys(std::optional<client::Duration> repeat_delay)
    : repeat_delay_(repeat_delay.value_or(longest_usual_delay)), learns_(!repeat_delay) {}

void HeldKeys::hold(const std::string& key, const Action& action) {
  release(key);
  keys_.push_back({key, action});
}

void HeldKeys::release(std::string_view key) {
  std::erase_if(keys_, [&](const Key& held) { return held.name == key; });
}

void HeldKeys::expire(client::Time now) {
  std::erase_if(keys_, [&](const Key& held) { return held.expires <= now; });
}

void HeldKeys::press(const std::string& key, const Action& action, client::Time now) {
  expire(now);
  const auto newest = std::find_if(keys_.rbegin(), keys_.rend(), [](const Key& held) {
    return held.evidence != Evidence::reported;
  });
  client::Time expires;
  if (newest != keys_.rend() && newest->name == key) {
    press_again(*newest, now);
    expires = newest->expires;
  } else {
    press_new(key, action, now);
    expires = keys_.back().expires;
  }
  for (Key& held : keys_)
    if (held.evidence == Evidence::carried) held.expires = expires;
}

void HeldKeys::press_again(Key& key, client::Time now) {
  const client::Duration gap = now - key.seen;
  if (gap < repeat_gap) {
    // So the press before this one was the first repeat.
    if (learns_ && key.evidence == Evidence::pressed && key.last_gap >= shortest_delay)
      repeat_delay_ = key.last_gap;
    key.evidence = Evidence::repeating;
    for (Key& held : keys_) held.gentle = false;
    key.expires = now + repeat_timeout;
  } else {
    key.evidence = Evidence::pressed;
    key.expires = now + repeat_delay_ + delay_slack;
  }
  key.last_gap = gap;
  key.seen = now;
}

void HeldKeys::press_new(const std::string& name, const Action& action, client::Time now) {
  const bool at_rest = std::none_of(keys_.begin(), keys_.end(), [](const Key& held) {
    return held.action.type == Action::Type::move && !held.gentle;
  });
  for (Key& held : keys_) {
    if (held.evidence == Evidence::reported) continue;
    const bool same_sort = held.action.type == action.type && action.type != Action::Type::button;
    const client::Duration silence = now - held.seen;
    // A key that has missed a repeat was let go.
    const bool is_down =
        held.evidence == Evidence::carried ||
        (held.evidence == Evidence::repeating ? silence < held.last_gap * 2 : silence < chord_gap);
    const bool clashes = held.name == name || opposes(held.action, action) ||
                         (same_sort && (is_diagonal(held.action) || is_diagonal(action)));
    if (clashes || (same_sort && (!is_down || held.evidence == Evidence::carried))) {
      held.expires = now;
    } else if (is_down &&
               (held.evidence != Evidence::pressed || held.action.type != Action::Type::button)) {
      held.evidence = Evidence::carried;
    }
  }
  expire(now);
  keys_.push_back({.name = name,
                   .action = action,
                   .evidence = Evidence::pressed,
                   .gentle = at_rest,
                   .seen = now,
                   .expires = now + repeat_delay_ + delay_slack});
}

HeldKeys::Pushed HeldKeys::pushed(client::Time now) {
  expire(now);
  Pushed result;
  bool gentle = true;
  for (const Key& held : keys_) {
    if (held.action.type == Action::Type::move) {
      push(result.move, held.action.direction);
      gentle = gentle && held.gentle;
    } else if (held.action.type == Action::Type::aim) {
      push(result.aim, held.action.direction);
    } else if (held.evidence != Evidence::pressed) {
      result.buttons |= static_cast<std::uint16_t>(1U << held.action.number);
    }
  }
  result.move = with_length(result.move, gentle ? gentle_push : Fixed(1));
  if (result.move == Vec{}) result.move = sticks_.move;
  if (result.aim == Vec{}) result.aim = sticks_.aim;
  return result;
}

}  // namespace sametick::controls
