#include "server/storage/data_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <thread>
#include <tuple>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view set_aside_ending = ".set-aside.tick";
constexpr const char* pin_ending = ".pin";
constexpr const char* displaced_ending = ".displaced";
constexpr const char* unsaved_ending = ".unsaved";
constexpr const char* game_note = "game";

fs::path reason_file(fs::path set_aside) { return set_aside.replace_extension(".txt"); }

constexpr std::array own_names{"lock",
                               "server.key",
                               "admin.token",
                               "http.address",
                               "rooms",
                               "bans.txt",
                               "recordings",
                               "players.sqlite",
                               "players.sqlite-wal",
                               "players.sqlite-shm",
                               "players.backup.sqlite"};

/// Adds the patterns that a folder's `.gitignore` lacks. A full disk is no reason not to start, so
/// a failure waits for the next start.
void hide_from_git(const fs::path& folder, std::set<std::string> patterns) {
  std::ifstream known(folder / ".gitignore");
  bool ends_mid_line = false;
  for (std::string line; std::getline(known, line); ends_mid_line = known.eof()) {
    if (trimmed(line) == "*") return;
    patterns.erase(std::string(trimmed(line)));
  }
  if (patterns.empty()) return;
  std::ofstream file(folder / ".gitignore", std::ios::app);
  if (ends_mid_line) file << '\n';
  for (const std::string& pattern : patterns) file << pattern << '\n';
}

/// Closes all that a server keeps to other users, and hides it from git. The folder as a whole is
/// treated so only if it holds nothing else: it may be a home folder, or a project's.
void make_private(const fs::path& folder) {
  std::set<std::string> patterns;
  for (const char* name : own_names) {
    restrict_to_owner(folder / name);
    patterns.insert(join_text("/", name));
  }
  std::error_code unknown;
  // Such as /tmp, which is everybody's.
  if ((status(folder, unknown).permissions() & fs::perms::sticky_bit) != fs::perms::none) return;

  const bool is_all_ours =
      std::ranges::all_of(system_disk().list(folder), [](const Disk::Entry& entry) {
        return std::ranges::find(own_names, entry.name) != own_names.end() ||
               entry.name == ".gitignore" || entry.name == "lost+found" ||
               entry.name.ends_with(".draft");
      });
  if (is_all_ours) restrict_to_owner(folder);
  hide_from_git(folder, is_all_ours ? std::set<std::string>{"*"} : patterns);
}

/// `is_in_use` holds the lock for an instant, which must not be taken for another server.
bool take_lock(const OpenFile& lock) {
  if (::flock(lock.number(), LOCK_EX | LOCK_NB) == 0) return true;
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  return ::flock(lock.number(), LOCK_EX | LOCK_NB) == 0;
}

}  // namespace
std::string safe_file_name(const std::string& room) {
  std::string name;
  for (const char byte : room) {
    const bool plain = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
                       (byte >= '0' && byte <= '9') || byte == '-' || byte == '_';
    name += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<std::uint8_t>(byte));
  }
  return name.empty() ? "%" : name;
}

DataFolder::DataFolder(const fs::path& path) : DataFolder(path, system_disk()) {
  if (path_.empty()) fail("the data folder has no name");
  make_folders(path_, Readers::owner);
  if (!take_lock(lock_.emplace(path_ / "lock", O_RDWR | O_CREAT, Readers::owner))) {
    const std::error_code cause(errno, std::generic_category());
    if (cause != std::errc::operation_would_block)
      fail(printable(path_.string()), ": cannot lock the data folder: ", cause.message());
    throw std::runtime_error(printable(path_.string()) +
                             ": another server is using this data folder; stop it, or give this "
                             "one another with --data");
  }
  make_private(path_);
  // What a crash has left half written.
  for (const fs::path& folder : room_folders()) {
    for (const Disk::Entry& entry : disk_.list(folder)) {
      if (entry.name.ends_with(".draft")) disk_.remove(folder / entry.name);
    }
  }
}

bool DataFolder::is_in_use(const fs::path& path) {
  const Descriptor lock(::open((path / "lock").c_str(), O_RDONLY | O_CLOEXEC));
  return lock && ::flock(lock.get(), LOCK_SH | LOCK_NB) != 0;
}

// ---- Finding files

fs::path DataFolder::room_folder(const std::string& room) const {
  return path_ / "recordings" / safe_file_name(room);
}

std::vector<fs::path> DataFolder::room_folders() const {
  std::vector<fs::path> folders;
  for (const Disk::Entry& entry : disk_.list(path_ / "recordings")) {
    if (entry.is_folder) folders.push_back(path_ / "recordings" / entry.name);
  }
  std::sort(folders.begin(), folders.end());
  return folders;
}

/// Lists only the files that a server has named.
std::vector<StoredRecording> DataFolder::recordings_in(const fs::path& folder) const {
  const std::vector<Disk::Entry> entries = disk_.list(folder);
  std::set<std::string_view> names;
  for (const Disk::Entry& entry : entries) names.insert(entry.name);

  const std::string start = folder.filename().string() + "-";
  std::vector<StoredRecording> files;
  for (const auto& [name, is_folder, size_bytes, written] : entries) {
    if (is_folder || !name.starts_with(start)) continue;
    std::uint32_t number = 0;
    const auto [ending, error] =
        std::from_chars(name.data() + start.size(), name.data() + name.size(), number);
    if (error != std::errc() || (ending != set_aside_ending && ending != std::string_view(".tick")))
      continue;
    files.push_back({.path = folder / name,
                     .number = number,
                     .size_bytes = size_bytes,
                     .written = written,
                     .pinned = names.contains(name + pin_ending),
                     .set_aside = ending == set_aside_ending,
                     .displaced = names.contains(name + displaced_ending),
                     .unsaved = names.contains(unsaved_note_of(name).string())});
  }
  std::ranges::sort(files, {}, &StoredRecording::number);
  return files;
}

std::vector<StoredRecording> DataFolder::recordings_of(const std::string& room) const {
  return recordings_in(room_folder(room));
}

std::vector<StoredRecording> DataFolder::recordings() const {
  std::vector<StoredRecording> all;
  for (const fs::path& folder : room_folders())
    std::ranges::move(recordings_in(folder), std::back_inserter(all));
  return all;
}

std::optional<fs::path> DataFolder::present_file(const std::string& room) const {
  const std::vector<StoredRecording> files = recordings_of(room);
  if (files.empty() || files.back().set_aside) return std::nullopt;
  return files.back().path;
}

fs::path DataFolder::next_file(const std::string& room) const {
  const std::vector<StoredRecording> files = recordings_of(room);
  return room_folder(room) / fmt::format("{}-{:06}.tick", safe_file_name(room),
                                         files.empty() ? 1 : files.back().number + 1);
}

// ---- What lies beside them

fs::path DataFolder::read_game(const fs::path& note) const try {
  return disk_.read_text(note);
} catch (const Error&) {
  return {};
}

fs::path DataFolder::game_of(const std::string& room) const {
  return read_game(room_folder(room) / game_note);
}

fs::path DataFolder::game_of(const StoredRecording& recording) const {
  return read_game(recording.path.string() + displaced_ending);
}

fs::path DataFolder::unsaved_note_of(const fs::path& file) {
  const std::string name = file.filename().string();
  return file.parent_path() / (name.substr(0, name.find('.')) + unsaved_ending);
}

void DataFolder::remove_stray_unsaved_notes() const {
  for (const fs::path& folder : room_folders()) {
    std::set<fs::path> wanted;
    for (const StoredRecording& file : recordings_in(folder))
      wanted.insert(unsaved_note_of(file.path));
    for (const Disk::Entry& entry : disk_.list(folder)) {
      if (entry.name.ends_with(unsaved_ending) && !wanted.contains(folder / entry.name))
        disk_.remove(folder / entry.name);
    }
  }
}

void DataFolder::set_game(const std::string& room, const fs::path& game) const {
  if (game_of(room) != game) disk_.replace(room_folder(room) / game_note, game.string());
}

void DataFolder::end_match(const std::string& room) const {
  disk_.remove(room_folder(room) / game_note);
}

void DataFolder::mark_displaced(const std::string& room) const {
  const std::vector<StoredRecording> files = recordings_of(room);
  if (files.empty() || files.back().displaced) return;
  disk_.replace(files.back().path.string() + displaced_ending, game_of(room).string());
}

fs::path DataFolder::set_aside(const fs::path& file, const std::string& reason) const {
  fs::path aside = fs::path(file).replace_extension(set_aside_ending);
  disk_.rename(file, aside);
  for (const char* ending : {pin_ending, displaced_ending}) {
    const std::string mark = file.filename().string() + ending;
    if (std::ranges::count(disk_.list(file.parent_path()), mark, &Disk::Entry::name) != 0)
      disk_.rename(file.string() + ending, aside.string() + ending);
  }
  disk_.replace(reason_file(aside), reason + "\n");
  return aside;
}

void DataFolder::set_pinned(const fs::path& file, bool pinned) const {
  const std::string pin = file.string() + pin_ending;
  if (pinned) return disk_.replace(pin, "");
  if (!disk_.remove(pin)) fail(printable(pin), ": cannot remove it");
}

// ---- The size limit

std::vector<fs::path> DataFolder::prune(std::uint64_t limit_bytes,
                                        const std::set<std::string>& open_rooms) const {
  std::set<fs::path> open_folders;
  for (const std::string& room : open_rooms) open_folders.insert(room_folder(room));

  std::vector<StoredRecording> removable;
  std::set<fs::path> to_resume_from;
  std::uint64_t total_bytes = 0;
  for (const fs::path& folder : room_folders()) {
    std::vector<StoredRecording> files = recordings_in(folder);
    if (!files.empty() && !open_folders.contains(folder) &&
        std::ranges::count(disk_.list(folder), game_note, &Disk::Entry::name) != 0)
      to_resume_from.insert(files.back().path);
    // However the clock has been set, a room's files go in the order of their numbers.
    auto written = fs::file_time_type::min();
    for (StoredRecording& file : files) {
      if (file.pinned) continue;
      total_bytes += file.size_bytes;
      file.written = written = std::max(written, file.written);
      if (!file.unsaved && (&file != &files.back() || !open_folders.contains(folder)))
        removable.push_back(std::move(file));
    }
  }
  std::ranges::sort(removable, {}, [&](const StoredRecording& file) {
    return std::make_tuple(to_resume_from.contains(file.path), file.displaced || file.set_aside,
                           file.written, std::cref(file.path));
  });

  std::vector<fs::path> removed;
  std::set<fs::path> closed_folders;
  for (const StoredRecording& file : removable) {
    if (total_bytes <= limit_bytes) break;
    if (!disk_.remove(file.path)) continue;
    total_bytes -= file.size_bytes;
    removed.push_back(file.path);
    if (file.displaced) disk_.remove(file.path.string() + displaced_ending);
    if (file.set_aside) disk_.remove(reason_file(file.path));
    if (!open_folders.contains(file.path.parent_path()))
      closed_folders.insert(file.path.parent_path());
  }
  // Rooms that come and go must not leave a folder each.
  for (const fs::path& folder : closed_folders) {
    if (!recordings_in(folder).empty()) continue;
    disk_.remove(folder / game_note);
    disk_.remove(folder);
  }
  return removed;
}

}  // namespace sametick
