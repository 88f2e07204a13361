#pragma once

#include <filesystem>
#include <string>

#include "server/commands/replay_commands.hpp"
#include "server/config/layer.hpp"

namespace sametick {

struct ReplayServeOptions {
  RecordingFile file;
  TickRange range;
  /// The tick to open at.
  std::int64_t at = TickRange::unset;
  /// Each may be empty.
  std::filesystem::path game;
  std::string entity;
  /// Whether the client plays on as a player, who may be named, and where that is recorded.
  bool takes_over = false;
  std::string player;
  std::filesystem::path record;
  bool force = false;
  /// Loopback, since whoever connects is shown every secret of the match.
  std::string listen = "127.0.0.1:0";
  /// The keys of config::WebSettings.
  config::Layer web;
  bool json = false;
  bool exit_with_stdin = false;
  Functions functions;
};

/// Plays a recording to clients until it is told to stop. Returns the exit status, or throws Error.
int run_replay_serve(const ReplayServeOptions& options);

}  // namespace sametick
