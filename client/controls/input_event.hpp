#pragma once

#include <optional>
#include <span>
#include <string>

#include "client/display/canvas.hpp"

namespace sametick::controls {

/// A key, a move of the mouse, or something else that a front end's input device reports.
struct InputEvent {
  enum class Type : std::uint8_t {
    /// A terminal that reports no releases sends a held key as presses.
    press,
    repeat,
    release,
    mouse_move,
    focus_lost,
    // A terminal's answers: it speaks kitty's keyboard protocol; it has shown all that came before
    // a status request; it has answered all that came before a request for its attributes.
    has_releases,
    status,
    attributes,
    /// Its `text` is one line, and is never taken for keys.
    paste,
  };

  Type type = Type::press;
  /// The key as bindings spell it: `w`, `shift+w`, `?`, `ctrl+c`, `up`, `space`, `mouse_left`.
  std::string key;
  /// The same without modifiers, which may have changed between a press and its release.
  std::string bare_key;
  /// What it types, if anything.
  std::string text;
  /// Where the mouse is, for an event of the mouse.
  std::optional<display::Point> point;
  /// What the key in this place is on a US keyboard, spelt as `key` is. It is empty if that is the
  /// same, or is not known.
  std::string physical_key;

  bool is_down() const { return type == Type::press || type == Type::repeat; }
  friend bool operator==(const InputEvent&, const InputEvent&) = default;
};

/// The keys that are not spelt as their character.
std::span<const std::string> named_keys();

}  // namespace sametick::controls
