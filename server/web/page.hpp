#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "server/http/message.hpp"

namespace sametick::web {

/// The page's files, in memory and already compressed. No request ever reaches the disk.
class Page {
 public:
  static constexpr std::size_t max_total_bytes = 64 * 1024 * 1024;

  /// It has no files.
  Page() = default;
  /// Reads the files of the known types that lie directly in the folder and are not hidden, or none
  /// if it has no `index.html`. Throws Error if one cannot be read, or if they are too large.
  explicit Page(const std::filesystem::path& folder);

  bool is_installed() const { return !files_.empty(); }

  /// Gives nothing if there is no such file. The reply refers to this page's memory.
  std::optional<http::Reply> answer(const http::Request& request) const;

 private:
  struct File {
    std::string_view type;
    std::string hash;
    std::string plain;
    /// It is empty where it would be no shorter.
    std::string gzipped;
  };

  /// By the path of a request.
  std::map<std::string, File> files_;
};

}  // namespace sametick::web
