#pragma once

#include "client_cli/launch/target.hpp"

namespace sametick::cli {

struct PlayOptions {
  TargetOptions target;
  bool ascii = false;
  /// Empty for the default keys.
  std::filesystem::path keys_file;
};

/// `sametick play` and `sametick watch`: one client, in the terminal.
int run_play(const PlayOptions& options);

}  // namespace sametick::cli
