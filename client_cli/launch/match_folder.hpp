#pragma once

#include <filesystem>
#include <vector>

namespace sametick::cli {

/// The data folder of one local server. Two servers cannot share one.
class MatchFolder {
 public:
  /// How many local matches are kept.
  static constexpr std::size_t kept_matches = 10;

  /// A folder that is kept lies in the user's state folder.
  /// Any other, and that of a user who has no home, is removed with this. Throws.
  explicit MatchFolder(bool is_kept);
  MatchFolder(const MatchFolder&) = delete;
  MatchFolder& operator=(const MatchFolder&) = delete;
  /// Also removes a folder that has no recording.
  ~MatchFolder();

  const std::filesystem::path& path() const { return path_; }
  bool is_kept() const { return is_kept_; }
  /// Where all of the user's local matches keep saved players. Only for a folder that is kept.
  std::filesystem::path saves_folder() const;
  /// Removes the oldest of the kept matches. Call it once this one has begun.
  void make_room() const;
  /// Oldest first. Each is a whole match.
  std::vector<std::filesystem::path> recordings() const;

 private:
  std::filesystem::path path_;
  bool is_kept_;
};

}  // namespace sametick::cli
