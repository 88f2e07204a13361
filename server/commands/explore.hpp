#pragma once

#include <cstdint>
#include <filesystem>

#include "server/commands/failure_folder.hpp"
#include "server/commands/replay_commands.hpp"
#include "sim/script/match/open_game.hpp"

namespace sametick {

struct ExploreOptions {
  /// Its seed is that of the search too.
  GameChoice game;
  /// It stops at whichever comes first of those that are not 0. With both 0, it takes a minute.
  std::int64_t seconds = 0;
  std::int64_t ticks = 0;
  /// A recording to start from, and its tick. It may be empty.
  std::filesystem::path from;
  std::int64_t from_tick = TickRange::unset;
  std::filesystem::path out = usual_failure_folder;
  /// Where to write lcov. It may be empty.
  std::filesystem::path coverage;
  bool force = false;
  /// With 0, as many as there are cores.
  unsigned jobs = 0;
  bool json = false;
  Functions functions;
};

/// `sametick-server explore`. Returns the exit status, or throws Error.
int run_explore(const ExploreOptions& options);

}  // namespace sametick
