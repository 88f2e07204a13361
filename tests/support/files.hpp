#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sametick::testing {

/// A fresh folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

  /// Writes a file, and any folders above it, and returns its full path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string file_bytes(const std::filesystem::path& path);

/// The first block of code with that tag in a page of the docs. Throws if there is none.
std::string fenced(const std::string& page, const std::string& tag);

/// A path inside the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A program of this build.
std::filesystem::path program_path(std::string_view name);

/// The public test data named by SAMETICK_CONFORMANCE_DIR, if that is set.
std::optional<std::filesystem::path> conformance_folder();

}  // namespace sametick::testing
