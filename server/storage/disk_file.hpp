#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/log/log.hpp"
#include "server/storage/data_folder.hpp"
#include "server/storage/unsaved_files.hpp"
#include "sim/replay/encoder.hpp"

namespace sametick {

/// The end of a file that a recovered room goes on with.
struct AppendPoint {
  std::filesystem::path file;
  std::uint64_t size_bytes = 0;
  Tick tick;
};

/// How a file joins those that its room has.
struct FileStart {
  /// Without this, a new file is made.
  std::optional<AppendPoint> append;
  /// Whether it is of another match than the file before.
  bool displaces = false;
  /// The folder of its game, if it has one.
  std::filesystem::path game;
  /// It is set if the game saves players. The file is then always a new one.
  std::shared_ptr<UnsavedFiles> unsaved;
};

/// One file on its way to the disk. Its room's thread may call what is public.
class DiskFile {
 public:
  DiskFile(std::string room, FileStart start, Tick first_tick = {});

  /// What has been written, and a guess at the ticks that wait.
  std::uint64_t size_bytes() const { return written_bytes_ + guessed_bytes_; }
  /// What a new file would take before its first tick, as far as that is known.
  std::uint64_t opening_bytes() const { return opening_bytes_; }
  /// Whether the file before is still to be marked as displaced.
  bool still_displaces() const { return start_.displaces && written_bytes_ == 0; }
  /// After a failure nothing more is written to it. The log has been told why.
  bool failed() const { return failed_; }

 private:
  friend class DiskWriter;

  void expect(const std::vector<replay::Record>& records);
  /// Lets go of each record once it is packed. Gives the number of bytes written, which are not yet
  /// synced. Throws Error.
  std::uint64_t store(std::vector<replay::Record>& records, const DataFolder& folder,
                      const Log& log);

  void note_synced() const;
  /// Returns false if it had failed before.
  bool note_failed();

  const std::string room_;
  const FileStart start_;
  /// Its number among the unsaved files.
  std::size_t unsaved_number_ = 0;
  Tick stored_tick_;
  std::filesystem::path path_;
  replay::Encoder encoder_;
  bool has_been_stored_ = false;
  /// The writer's mutex guards this.
  bool has_opening_keyframe_ = false;
  std::atomic<std::uint64_t> written_bytes_ = 0;
  std::atomic<std::uint64_t> guessed_bytes_ = 0;
  std::atomic<std::uint64_t> opening_bytes_ = 0;
  std::atomic<bool> failed_ = false;
};

}  // namespace sametick
