#include "server/config/game_lookup.hpp"

#include <vector>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/content/game_source.hpp"

namespace sametick {

namespace fs = std::filesystem;

namespace {

/// A folder that was installed with this program, or else an empty path.
fs::path installed_folder(const char* name) {
  std::error_code error;
  const fs::path installed =
      fs::read_symlink("/proc/self/exe", error).parent_path().parent_path() / "share" / name;
  return !error && fs::is_directory(installed, error) ? installed : fs::path();
}

}  // namespace

fs::path shipped_games() {
  const fs::path installed = installed_folder("sametick/games");
  return installed.empty() ? SAMETICK_SOURCE_GAMES : installed;
}

fs::path shipped_page() {
  // A program that was installed without the page must not serve one from where it was built.
  const fs::path installed = installed_folder("sametick");
  return (installed.empty() ? SAMETICK_BUILD_FOLDER : installed) / "web";
}

fs::path find_game(const std::string& name) {
  std::error_code error;
  const auto holds_game = [&](const fs::path& folder) {
    return fs::exists(folder / entry_script, error);
  };
  if (!name.empty() && holds_game(name)) return name;

  std::vector<std::string> known;
  for (const fs::path& shelf : {shipped_games(), shipped_games() / "examples"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(shelf, error)) {
      if (!holds_game(entry.path()) || known.emplace_back(entry.path().filename().string()) != name)
        continue;
      // Messages name scripts by this path, so it is kept short where it can be.
      const fs::path near = entry.path().lexically_proximate(fs::current_path(error));
      return near.empty() || *near.begin() == ".." ? entry.path() : near;
    }
  }
  // Whoever opens the folder says what it lacks.
  if (fs::is_directory(name, error)) return name;
  fail("there is no game or folder ", quote(name), suggest(name, known));
}

}  // namespace sametick
