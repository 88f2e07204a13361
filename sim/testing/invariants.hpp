#pragma once

#include <lua.hpp>

#include <span>
#include <string>
#include <vector>

#include "sim/script/match/match.hpp"

namespace sametick {

/// A Lua file of a game's `tests` folder.
struct TestScript {
  /// Within the game's folder.
  std::string path;
  std::string text;
};

/// What a game's tests say must hold after every tick. They run beside the game's scripts in the
/// match itself, since a copy for each tick would cost many times the tick.
class Invariants {
 public:
  struct Breach {
    std::string name;
    /// As in `tick 40: the invariant "gold is conserved" does not hold: ...`.
    std::string message;
  };

  /// The match must outlive this. It is left as it was. Throws Error.
  Invariants(Match& match, std::span<const TestScript> scripts);
  Invariants(const Invariants&) = delete;
  Invariants& operator=(const Invariants&) = delete;

  /// To be called after a step. Throws Error if an invariant changes the world or never ends.
  std::vector<Breach> check();

 private:
  struct Invariant {
    std::string name;
    /// As the sandbox keeps it.
    int function = 0;
  };

  static int declare(lua_State* lua);

  Match& match_;
  Sandbox& sandbox_;
  std::vector<Invariant> invariants_;
};

}  // namespace sametick
