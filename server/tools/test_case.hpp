#pragma once

#include <functional>
#include <optional>
#include <string>

namespace sametick {

/// One test of a game, of whatever sort.
struct TestCase {
  /// Within the game's folder, as in "tests/flag.lua".
  std::string file;
  std::string name;
  /// Returns why it failed, if it did. It may run on any thread, beside others.
  std::function<std::optional<std::string>()> run;
};

struct TestOutcome {
  std::optional<std::string> failure;
  double seconds = 0;
};

}  // namespace sametick
