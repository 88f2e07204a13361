#pragma once

#include <vector>

#include "client/controls/input_event.hpp"

namespace sametick::terminal {

using controls::InputEvent;

/// For a terminal that does not mark what is pasted, while a line is being typed: an enter that
/// arrives together with more text is a line break within a paste, and becomes a space.
void join_pasted_lines(std::vector<InputEvent>& events);

/// Reads a terminal's bytes: plain keys, xterm's and kitty's escapes, the SGR mouse, focus, and
/// bracketed paste.
class KeyDecoder {
 public:
  /// Keeps a sequence that is cut short until the rest comes.
  std::vector<InputEvent> feed(std::string_view bytes);
  bool is_waiting() const { return !pending_.empty() || paste_; }
  bool is_in_paste() const { return paste_.has_value(); }
  /// Call it when no more bytes have come. A lone escape byte is then the escape key, and a paste
  /// is over.
  std::vector<InputEvent> give_up();

 private:
  std::optional<InputEvent> take_paste(std::string_view& bytes);

  std::string pending_;
  std::optional<std::string> paste_;
};

}  // namespace sametick::terminal
