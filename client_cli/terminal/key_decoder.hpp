#pragma once

#include <span>
#include <vector>

#include "client_cli/display/canvas.hpp"

namespace sametick::terminal {

/// Something that a terminal said.
struct Report {
  enum class Type : std::uint8_t {
    /// A terminal that reports no releases sends a held key as presses.
    press,
    repeat,
    release,
    mouse_move,
    focus_lost,
    // Answers: it speaks kitty's keyboard protocol; it has shown all that came before a status
    // request; it has answered all that came before a request for its attributes.
    has_releases,
    status,
    attributes,
  };

  Type type = Type::press;
  /// As bindings spell it: `w`, `shift+w`, `?`, `ctrl+c`, `up`, `space`, `mouse_left`.
  std::string key;
  /// The same without modifiers, which may have changed between a press and its release.
  std::string bare_key;
  /// What it types, if anything.
  std::string text;
  /// Of the mouse.
  std::optional<display::Point> point;

  bool is_down() const { return type == Type::press || type == Type::repeat; }
  friend bool operator==(const Report&, const Report&) = default;
};

/// The keys that are not spelt as their character.
std::span<const std::string> named_keys();

/// Reads a terminal's bytes: plain keys, xterm's and kitty's escapes, the SGR mouse and focus.
class KeyDecoder {
 public:
  /// Keeps a sequence that is cut short until the rest comes.
  std::vector<Report> feed(std::string_view bytes);
  bool is_waiting() const { return !pending_.empty(); }
  /// For when no more has come: a lone escape byte is the escape key.
  std::vector<Report> give_up();

 private:
  std::string pending_;
};

}  // namespace sametick::terminal
