#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace sametick {

class ScriptObserver;

/// One test of a game, of whatever sort.
struct TestCase {
  /// Within the game's folder, as in "tests/flag.lua".
  std::string file;
  std::string name;
  /// Returns why it failed, if it did. It may run on any thread, beside others. The observer
  /// may be null.
  std::function<std::optional<std::string>(ScriptObserver* observer)> run;
  struct Notes {
    /// If the run has replaced the test's files, what moved.
    std::string moved;
    std::string remark;
  };
  /// The run fills these in.
  std::shared_ptr<Notes> notes = std::make_shared<Notes>();
};

struct TestOutcome {
  std::optional<std::string> failure;
  double seconds = 0;
};

}  // namespace sametick
