#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/script/open_game.hpp"

namespace sametick {

struct ServeOptions {
  /// An empty folder means the shipped `arena`.
  GameChoice game;
  /// Without a seed from the host, each start draws its own.
  bool seed_given = false;
  std::string listen = ":4747";
  std::string http = "off";
  std::filesystem::path data = "sametick-data";
  std::uint32_t bots = 0;
  std::string password;
  std::filesystem::path password_file;
  bool no_spectators = false;
  std::uint32_t grace_s = 30;
  /// Zero means no limit. Loopback never has one.
  std::uint32_t connections_per_address = 32;
  bool watch = false;
  /// Whether to start a new match, though the data folder has one to resume.
  bool fresh = false;
  bool no_record = false;
  std::uint32_t recording_mb = 32;
  std::uint32_t recordings_total_mb = 1024;
  std::string log_level = "info";
  bool json = false;
  bool exit_with_stdin = false;
};

/// Hosts one room until it is told to stop. Returns the exit status, or throws Error.
int run_serve(const ServeOptions& options);

}  // namespace sametick
