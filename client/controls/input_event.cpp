#include "client/controls/input_event.hpp"

#include <vector>

namespace sametick::controls {

std::span<const std::string> named_keys() {
  static const std::vector<std::string> names{
      "space", "enter", "tab", "backspace", "esc",        "up",         "down",   "left",
      "right", "home",  "end", "page_up",   "page_down",  "begin",      "insert", "delete",
      "f1",    "f2",    "f3",  "f4",        "mouse_left", "mouse_right"};
  return names;
}

}  // namespace sametick::controls
