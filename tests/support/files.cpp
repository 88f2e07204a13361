#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace sametick::testing {

ScratchFolder::ScratchFolder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "sametick-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name,
                                           std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream out(file, std::ios::binary);
  if (!(out << bytes << std::flush)) throw std::runtime_error("cannot write " + file.string());
  return file;
}

std::string file_bytes(const std::filesystem::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

std::string fenced(const std::string& page, const std::string& tag) {
  const std::string fence = "```" + tag + "\n";
  const std::size_t found = page.find(fence);
  if (found == std::string::npos) throw std::runtime_error("the page has no block of " + tag);
  const std::size_t start = found + fence.size();
  return page.substr(start, page.find("```", start) - start);
}

std::filesystem::path source_path(const std::filesystem::path& relative) {
  return SAMETICK_SOURCE_DIR / relative;
}

std::filesystem::path program_path(std::string_view name) {
  return std::filesystem::path(SAMETICK_BIN_DIR) / name;
}

std::optional<std::filesystem::path> conformance_folder() {
  const char* folder = std::getenv("SAMETICK_CONFORMANCE_DIR");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return folder;
}

}  // namespace sametick::testing
