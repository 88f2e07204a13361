#pragma once

#include "server/storage/room_recording.hpp"
#include "server/storage/storage.hpp"

namespace sametick::server {

/// Keeps a room by recording its match in the data folder, and recovers it by playing that back.
class RecordingPersistence final : public RoomPersistence {
 public:
  /// The writer must outlive this.
  RecordingPersistence(DiskWriter& disk, const std::string& room)
      : disk_(disk), name_(room), recording_(disk, room) {}

  std::filesystem::path last_game() override { return disk_.folder().game_of(name_); }
  std::optional<RecoveredRoom> recover(const RecoveryRequest& request) override {
    return recover_room(disk_, request);
  }
  std::optional<Kept> find_kept(const std::string& recording) override;
  RecoveredRoom restore(const RecoveryRequest& request, const Kept& kept) override {
    return restore_room(disk_, request, kept.file);
  }

  void prepare(FileStart start) override { next_ = std::move(start); }
  std::shared_ptr<saves::RecordedTicks> follow_saves(
      const saves::MatchKey& key, const std::shared_ptr<saves::StoreSignal>& signal) override {
    return next_.unsaved = std::make_shared<UnsavedFiles>(disk_.folder(), key, signal);
  }
  RoomHooks hooks() override;
  void note_pace(const replay::Pace& pace) override { recording_.note_pace(pace); }
  void flush(const Room& room, bool stands_still) override {
    recording_.flush(room.match(), stands_still);
  }
  net::Time watch_disk(net::Time now, const Room& room) override {
    return room.failed() ? net::never : recording_.watch_disk(now, room.match());
  }
  bool is_recording() const override { return recording_.is_recording(); }
  void finish(const Room& room) override {
    if (!room.failed()) recording_.finish(room.match());
  }

 private:
  DiskWriter& disk_;
  std::string name_;
  RoomRecording recording_;
  FileStart next_;
};

}  // namespace sametick::server
