#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/content/game_source.hpp"
#include "sim/content/map_file.hpp"

namespace sametick {

/// A game as its folder stood when it was opened: scripts, maps, tilesets and templates are read
/// at once, so a later edit cannot break a running game. Only tests are read on demand. Nothing
/// outside the folder is ever read. Safe to share between threads.
class GameFolder {
 public:
  /// Throws an Error if the folder is unreadable, lacks game.lua, passes a limit, holds a link
  /// that leaves it, or has two scripts or maps of one name.
  explicit GameFolder(const std::filesystem::path& folder);

  const GameSource& source() const { return source_; }

  /// Sorted. A map's name is its path below `maps/`, without the extension.
  std::vector<std::string> map_names() const;
  Map load_map(std::string_view name, const MapOptions& options = {}) const;

  /// Every file below `tests/`, sorted, by its path within the folder: "tests/flag.lua".
  std::vector<std::string> test_files() const;
  /// Where one of test_files() lies, for those that are not text.
  const std::filesystem::path& test_path(std::string_view file) const;
  /// The normalised text of one of test_files().
  std::string test_text(std::string_view file) const;

  /// A number that changes when a script, map, tileset or template outside `tests/` is saved,
  /// added or removed. Reads no file's contents, and does not throw for a broken folder. Take it
  /// before opening the folder, so that no edit is missed.
  static std::uint64_t fingerprint(const std::filesystem::path& folder);

 private:
  std::string shown(std::string_view file) const;
  std::string map_file_bytes(const std::filesystem::path& path) const;

  GameSource source_;
  /// The bytes of maps, tilesets and templates, by path within the folder.
  std::map<std::string, std::string> map_files_;
  /// Keys of `map_files_`, by the name of the map.
  std::map<std::string, std::string> maps_;
  std::map<std::string, std::filesystem::path> tests_;
};

}  // namespace sametick
