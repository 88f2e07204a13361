#include "client_cli/launch/match_folder.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "base/files/descriptor.hpp"

namespace sametick::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view match_prefix = "match-";

/// Empty if there is none that can be made.
fs::path make_matches_folder() {
  // The XDG specification says to pass over a path that is not absolute.
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && value[0] == '/' ? fs::path(value) : "";
  };
  fs::path state = variable("XDG_STATE_HOME");
  if (state.empty() && !variable("HOME").empty()) state = variable("HOME") / ".local/state";
  std::error_code error;
  if (!state.empty()) fs::create_directories(state /= "sametick/matches", error);
  return error ? "" : state;
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code missing;
  std::vector<fs::path> entries(fs::directory_iterator(folder, missing), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

void remove_oldest(const fs::path& matches, std::size_t kept) {
  std::vector<fs::path> folders = sorted_entries(matches);
  std::erase_if(folders, [](const fs::path& folder) {
    return !folder.filename().string().starts_with(match_prefix);
  });
  folders.resize(folders.size() - std::min(folders.size(), kept));
  for (const fs::path& folder : folders) {
    // A server that still runs holds this lock.
    const Descriptor lock(::open((folder / "lock").c_str(), O_RDONLY | O_CLOEXEC));
    std::error_code ignored;
    if (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(folder, ignored);
  }
}

}  // namespace

MatchFolder::MatchFolder(bool is_kept) {
  const fs::path matches = is_kept ? make_matches_folder() : "";
  is_kept_ = !matches.empty();
  std::string name = is_kept_ ? matches / fmt::format("{}{:%Y%m%d-%H%M%S}-XXXXXX", match_prefix,
                                                      fmt::gmtime(std::time(nullptr)))
                              : fs::temp_directory_path() / "sametick-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make the folder " + name);
  path_ = name;
}

MatchFolder::~MatchFolder() {
  std::error_code ignored;
  if (!is_kept_ || recordings().empty()) fs::remove_all(path_, ignored);
}

void MatchFolder::make_room() const {
  if (is_kept_) remove_oldest(path_.parent_path(), kept_matches);
}

fs::path MatchFolder::saves_folder() const { return path_.parent_path().parent_path() / "saves"; }

std::vector<fs::path> MatchFolder::recordings() const {
  std::vector<fs::path> files = sorted_entries(path_ / "recordings/main");
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".tick"; });
  return files;
}

}  // namespace sametick::cli
