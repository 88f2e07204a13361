#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/script/match/open_game.hpp"
#include "sim/testing/invariants.hpp"

namespace sametick {

/// A recording in a game's `tests` folder, as a regression test:
///
///     tests/duel.tick           the match
///     tests/duel.summary.txt    what happened in it, for reviews
///     tests/duel.expect.lua     optional: what to compare, and what must hold
struct RecordingTest {
  static constexpr std::string_view summary_ending = ".summary.txt";
  static constexpr std::string_view expectations_ending = ".expect.lua";

  struct Outcome {
    /// Why the test failed, in one or more lines.
    std::optional<std::string> failure;
    /// If the files were replaced: what moved, as lines.
    std::string moved;
    /// What there is to say of a test that has passed, as lines.
    std::string remark;
    /// Whether the match runs as it was recorded, into a script error, a halt or a broken
    /// invariant.
    bool shows_bug = false;
  };

  /// Runs the recorded commands on the game, twice. With `update`, a difference is accepted, and
  /// the recording and its summary are replaced, unless something else fails. Throws nothing.
  /// The observer, which may be null, sees one of the runs.
  Outcome run(bool update, ScriptObserver* observer = nullptr) const;

  OpenedGame game;
  MatchHost host;
  /// Within the game's folder, as in "tests/duel.tick".
  std::string file;
  std::vector<TestScript> invariants;
};

/// The recordings among the files of a `tests` folder. One that is missing is listed too if its
/// summary or its expectations are there, so that its test fails and does not vanish.
std::vector<std::string> recording_test_files(const std::vector<std::string>& test_files);

/// Where the summary of the recording at that path lies.
std::filesystem::path summary_path(std::filesystem::path recording);

}  // namespace sametick
