#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/storage/disk.hpp"

namespace sametick {

/// A room's name as a file's, whatever it holds.
std::string safe_file_name(const std::string& room);

struct StoredRecording {
  std::filesystem::path path;
  std::uint64_t number = 0;
  std::uint64_t size_bytes = 0;
  std::filesystem::file_time_type written;
  bool pinned = false;
  /// It could not be recovered.
  bool set_aside = false;
  /// It is the last file of a match that another has taken the place of.
  bool displaced = false;
  /// The store of saved players may lack some of its ticks.
  bool unsaved = false;
};

/// The folder in which a server keeps its recordings. Any thread may use it, and each room's files
/// one thread at a time.
///
///     lock
///     recordings/ROOM/ROOM-000001.tick             the highest number is the room's present file
///     recordings/ROOM/ROOM-000002.set-aside.tick   with the reason in a .txt beside it
///     recordings/ROOM/ROOM-000001.tick.pin         keeps that file from being removed
///     recordings/ROOM/ROOM-000001.tick.displaced   holds what `game` held for that match
///     recordings/ROOM/ROOM-000001.unsaved          see UnsavedFiles
///     recordings/ROOM/game                         the folder of the game of a match to resume
///     recordings/ROOM/crashes                      see CrashNote
class DataFolder {
 public:
  /// Makes the folder, closes it to other users, and holds its lock until this is destroyed or the
  /// process ends. Throws Error if it cannot, and std::runtime_error, since the input is not at
  /// fault, if another server has it.
  explicit DataFolder(const std::filesystem::path& path);
  /// A folder on another disk, which takes no lock.
  DataFolder(std::filesystem::path path, Disk& disk) : path_(std::move(path)), disk_(disk) {}

  /// Whether a running server holds the lock of this folder.
  static bool is_in_use(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  Disk& disk() const { return disk_; }
  std::filesystem::path room_folder(const std::string& room) const;

  /// A room's recordings, oldest first.
  std::vector<StoredRecording> recordings_of(const std::string& room) const;
  /// All recordings, sorted by room and then oldest first.
  std::vector<StoredRecording> recordings() const;
  /// The file that a room would be recovered from. None if its last was set aside.
  std::optional<std::filesystem::path> present_file(const std::string& room) const;
  std::filesystem::path next_file(const std::string& room) const;

  /// The folder of the game that a room's present match was last played with, or the match of a
  /// displaced file. It is empty if that is not known.
  std::filesystem::path game_of(const std::string& room) const;
  std::filesystem::path game_of(const StoredRecording& recording) const;

  /// It stays the same when the file is set aside.
  static std::filesystem::path unsaved_note_of(const std::filesystem::path& file);
  /// A crash may have come between a note and its file.
  void remove_stray_unsaved_notes() const;

  // These throw Error.
  void set_game(const std::string& room, const std::filesystem::path& game) const;
  /// Marks the room's last file, if it has one.
  void mark_displaced(const std::string& room) const;
  /// Gives the file's new path.
  std::filesystem::path set_aside(const std::filesystem::path& file,
                                  const std::string& reason) const;
  void set_pinned(const std::filesystem::path& file, bool pinned) const;

  /// Says that a room has closed for good, so that its last file is like any other.
  void end_match(const std::string& room) const;

  /// Removes recordings until they are within the limit: the oldest first, then those that are
  /// displaced or set aside, and last the files that rooms which are not open would resume from.
  /// Spares the present files of the open rooms, those that are unsaved, and those that are
  /// pinned, which do not count either. Gives those removed.
  std::vector<std::filesystem::path> prune(std::uint64_t limit_bytes,
                                           const std::set<std::string>& open_rooms) const;

 private:
  std::vector<std::filesystem::path> room_folders() const;
  std::vector<StoredRecording> recordings_in(const std::filesystem::path& folder) const;
  std::filesystem::path read_game(const std::filesystem::path& note) const;

  std::filesystem::path path_;
  Disk& disk_;
  std::optional<OpenFile> lock_;
};

}  // namespace sametick
