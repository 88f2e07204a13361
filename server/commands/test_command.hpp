#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sametick/sim/rules.hpp>

#include "server/commands/failure_folder.hpp"

namespace sametick {

struct TestOptions {
  std::filesystem::path game;
  /// Only the tests whose file or name holds one of these.
  std::vector<std::string> filters;
  /// With 0, as many as there are cores.
  unsigned jobs = 0;
  std::filesystem::path junit;
  /// Where to write lcov. It may be empty.
  std::filesystem::path coverage;
  /// Where a failed scenario leaves its recording.
  std::filesystem::path out = usual_failure_folder;
  bool force = false;
  /// Whether recordings that differ are accepted, and replaced.
  bool update = false;
  Functions functions;
};

/// `sametick-server test`. Returns the exit status, or throws Error.
int run_tests(const TestOptions& options);

}  // namespace sametick
