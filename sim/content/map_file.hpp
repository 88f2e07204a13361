#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sim/content/map.hpp"
#include "sim/content/read_file.hpp"

namespace sametick {

constexpr std::uint64_t max_map_file_bytes = 64 * mebibyte;

struct MapOptions {
  /// The Tiled layer or group whose tiles and shapes are walls (`--walls`). Empty means those that
  /// are named like "walls" or "collision".
  std::string walls;
};

/// Whether a file has the extension of a text or Tiled map, in any case.
bool has_map_extension(const std::filesystem::path& path);

/// Loads a map that the user named. Its tilesets and templates may lie anywhere. The map's name is
/// the file's, without the extension. Throws an Error that names the file and the cause.
Map load_map_file(const std::filesystem::path& path, const MapOptions& options = {});

/// The files that a map may read: its own, and those of its tilesets and templates.
struct MapFiles {
  /// Gives a file's bytes, or throws an Error that says why not.
  std::function<std::string(const std::filesystem::path&)> read;
  /// Goes before a path in messages.
  std::filesystem::path shown_folder;
};

/// Loads the map at `path` among `files`, in the format that its extension names.
Map load_map(const MapFiles& files, const std::filesystem::path& path, const MapOptions& options);

}  // namespace sametick
