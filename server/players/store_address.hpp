#pragma once

#include <filesystem>
#include <string>

namespace sametick::players {

/// Where the store is, as `--store` gives it.
struct StoreAddress {
  static constexpr const char* usual_file = "players.sqlite";
  static constexpr const char* backup_file = "players.backup.sqlite";

  /// Takes `sqlite`, which lies in the data folder, `sqlite:FILE` or a PostgreSQL URL. Throws an
  /// Error that repeats none of the text, since that may hold a password.
  static StoreAddress parse(const std::string& text, const std::filesystem::path& data);

  /// One of these two is set.
  std::filesystem::path file;
  std::string url;
  /// Whether other servers may use it at the same time.
  bool is_shared = false;
};

}  // namespace sametick::players
