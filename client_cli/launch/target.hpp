#pragma once

#include <filesystem>
#include <optional>

#include <sametick/client/driver.hpp>

#include "client_cli/launch/local_server.hpp"
#include "client_cli/launch/match_folder.hpp"

namespace sametick::cli {

/// What the flags say about where to connect, and as whom.
struct TargetOptions {
  /// `HOST[:PORT][/ROOM]`. Empty starts a local server.
  std::string address;
  client::Options client;
  std::filesystem::path password_file;
  /// Empty makes a new key.
  std::filesystem::path key_file;
  /// Empty remembers no server.
  std::filesystem::path known_servers;

  // For a local server.

  /// Passed on to `sametick-server serve`.
  std::vector<std::string> match_flags;
  /// Where the match's recording is left. Empty for nowhere.
  std::filesystem::path record;
  /// Whether an output may replace a file of another type.
  bool force = false;
  /// Whether the match is kept in the user's state folder. One that is recorded always is.
  bool keeps_match = false;
  /// A recording to play, in place of a match.
  std::filesystem::path replay;
  /// Passed on to `sametick-server replay serve`.
  std::vector<std::string> replay_flags;
};

/// A server that is ready to be connected to: looked up, or started.
class Target {
 public:
  /// Throws Error for bad options, and another exception if the server cannot be found or started.
  explicit Target(const TargetOptions& options);

  client::Client& connect(client::Driver& driver,
                          std::function<void(client::Client&)> on_change = {}) const {
    return driver.connect(destination, client_options, std::move(on_change), known_servers);
  }
  /// Null for a remote one.
  LocalServer* local_server() { return server_ ? &*server_ : nullptr; }
  /// Stops a local server. Returns the files that now hold its matches, oldest first, and throws if
  /// they cannot be written where the options say.
  std::vector<std::filesystem::path> finish();

  client::Destination destination;
  client::Options client_options;
  std::filesystem::path known_servers;

 private:
  void start_server(const TargetOptions& options);

  std::filesystem::path record_;
  std::optional<MatchFolder> data_;
  std::optional<LocalServer> server_;
};

/// Why a client's play is over, with the flag that would help, if there is one.
std::string explain(const client::Status& status);

}  // namespace sametick::cli
