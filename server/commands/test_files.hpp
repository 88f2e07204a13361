#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/content/game_folder.hpp"
#include "sim/testing/invariants.hpp"
#include "sim/testing/scenario.hpp"

namespace sametick {

/// The Lua files of a game's `tests` folder, less the expectations of recordings.
struct TestFiles {
  struct File {
    /// As it is spelt in the game's folder.
    std::string name;
    /// Null if the file does not load.
    std::shared_ptr<const ScenarioFile> scenarios;
    std::string failure;
  };

  TestFiles(const GameFolder& folder, const OpenedGame& game, const Functions& functions);

  /// Throws Error if a file does not load, since an invariant in it would go unchecked.
  void require_all_loaded() const;

  std::vector<File> files;
  /// Those that declare an invariant.
  std::vector<TestScript> invariants;
};

}  // namespace sametick
