#pragma once

#include <string>
#include <variant>

#include <sametick/sim/input.hpp>
#include <sametick/sim/value.hpp>

namespace sametick {

struct Join {
  PlayerNumber player{};
  std::string name;
  /// Opaque to the simulation: lets a host find a returning player's seat. At most 64 characters.
  std::string identity;
  bool bot = false;

  friend bool operator==(const Join&, const Join&) = default;
};

struct Leave {
  PlayerNumber player{};

  friend bool operator==(const Leave&, const Leave&) = default;
};

/// Holds until the next one, so only changes need be sent.
struct SetInput {
  PlayerNumber player{};
  Input input;

  friend bool operator==(const SetInput&, const SetInput&) = default;
};

struct Choose {
  PlayerNumber player{};
  Name choice;
  List arguments;

  friend bool operator==(const Choose&, const Choose&) = default;
};

/// An operator's command: an action that the match performs at once.
struct Operate {
  Name action;
  List arguments;

  friend bool operator==(const Operate&, const Operate&) = default;
};

/// All that reaches a match from outside. One that does not fit the world is a fault, and is
/// skipped.
using Command = std::variant<Join, Leave, SetInput, Choose, Operate>;

}  // namespace sametick
