#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/storage/disk_writer.hpp"
#include "sim/replay/recorder.hpp"

namespace sametick {

/// Records one room, from file to file. It belongs to the room's thread, never waits for the disk,
/// and throws nothing for a disk that fails: it then tries a new file every half minute.
class RoomRecording {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// The writer must outlive this.
  RoomRecording(DiskWriter& disk, std::string room);
  RoomRecording(const RoomRecording&) = delete;
  RoomRecording& operator=(const RoomRecording&) = delete;
  ~RoomRecording();

  /// Starts on a match. The match before it must be finished.
  void start(const Match& match, FileStart how = {});
  /// To be called after each step of the match, with the commands of that step.
  void record(const Match& match, std::span<const Command> commands);
  /// Costs nothing unless the pace has changed.
  void note_pace(const replay::Pace& pace);
  /// Queues the ticks that are waiting, for a room that is slow or stands still.
  void flush(const Match& match, bool stands_still);
  /// To be called in each turn, so that a slow disk is logged and a failed one is tried again even
  /// while no tick runs. Gives the time by which it wants the next call.
  Time watch_disk(Time now, const Match& match);
  void finish(const Match& match);
  void finish_after_failure(const std::string& reason, std::span<const Command> commands);

  /// False while the disk is failing.
  bool is_recording() const { return recorder_ && !file_->failed(); }

 private:
  void submit();
  /// Goes on with the same match in a new file.
  void start_again(const Match& match) { start(match, {.game = game_, .unsaved = unsaved_}); }
  void roll_over_if_full(const Match& match, bool stands_still);

  DiskWriter& disk_;
  std::string room_;
  std::filesystem::path game_;
  std::shared_ptr<UnsavedFiles> unsaved_;
  std::shared_ptr<DiskFile> file_;
  std::optional<replay::Recorder> recorder_;
  /// What one call has recorded goes to the disk together, so that a file never opens in part.
  std::vector<replay::Record> records_;
  replay::Pace pace_;
  /// When the file was begun or, if it has failed, last seen working.
  Tick since_;
  std::optional<Time> retry_at_;
  std::uint64_t last_batch_ = 0;
  /// A batch that is not yet done, and since when it has been waited for.
  std::optional<std::pair<std::uint64_t, Time>> awaited_;
};

}  // namespace sametick
