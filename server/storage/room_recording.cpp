#include "server/storage/room_recording.hpp"

#include <utility>

namespace sametick {
namespace {

constexpr std::int64_t retry_seconds = 30;
/// A file whose header alone is over the limit still gets this much.
constexpr std::int64_t least_file_seconds = 5;
/// Ticks wait for two thirds of a second before they are queued, and a crash may lose a whole one.
constexpr std::chrono::milliseconds tolerated_lag{300};

}  // namespace

RoomRecording::RoomRecording(DiskWriter& disk, std::string room)
    : disk_(disk), room_(std::move(room)) {
  disk_.open_room(room_);
}

RoomRecording::~RoomRecording() {
  if (recorder_) recorder_->flush();
  submit();
  disk_.close_room(room_);
}

void RoomRecording::submit() {
  if (!records_.empty()) last_batch_ = disk_.write(file_, std::exchange(records_, {}));
}

void RoomRecording::start(const Match& match, FileStart how) {
  submit();
  if (how.append && (how.unsaved || how.append->size_bytes >= disk_.full_file_bytes(true)))
    how.append.reset();
  if (file_ && file_->failed() && file_->still_displaces()) how.displaces = true;
  const bool appends = how.append.has_value();
  game_ = how.game;
  unsaved_ = how.unsaved;
  retry_at_.reset();
  file_ = std::make_shared<DiskFile>(room_, std::move(how), match.world().tick());
  recorder_.emplace(
      match, [this](replay::Record record) { records_.push_back(std::move(record)); },
      replay::RecorderOptions{.live = true, .appends = appends, .room = room_});
  if (pace_ != replay::Pace{}) recorder_->note_pace(pace_);
  since_ = match.world().tick();
  submit();
}

void RoomRecording::record(const Match& match, std::span<const Command> commands) {
  if (!file_) return;
  const World& world = match.world();
  if (recorder_ && file_->failed()) {
    recorder_.reset();
    since_ = world.tick();
  }
  const std::int64_t seconds = (world.tick() - since_) / world.rules().tick_rate;
  if (!recorder_) {
    if (seconds >= retry_seconds) start_again(match);
    return;
  }
  recorder_->record(match, commands);
  submit();
  if (seconds >= least_file_seconds) roll_over_if_full(match, false);
}

void RoomRecording::note_pace(const replay::Pace& pace) {
  if (std::exchange(pace_, pace) == pace || !recorder_) return;
  recorder_->note_pace(pace);
  submit();
}

void RoomRecording::flush(const Match& match, bool stands_still) {
  if (!recorder_) return;
  recorder_->flush();
  submit();
  if (stands_still && match.world().tick() != since_) roll_over_if_full(match, true);
}

RoomRecording::Time RoomRecording::watch_disk(Time now, const Match& match) {
  if (file_->failed()) {
    if (!retry_at_) retry_at_ = now + std::chrono::seconds(retry_seconds);
    if (now < *retry_at_) return *retry_at_;
    start_again(match);
  }
  if (awaited_ && disk_.is_done(awaited_->first)) awaited_.reset();
  if (!awaited_ && !disk_.is_done(last_batch_)) awaited_ = {last_batch_, now};
  // The file may have failed since it was looked at.
  if (!awaited_) return file_->failed() ? now + tolerated_lag : Time::max();
  if (now - awaited_->second >= tolerated_lag) disk_.warn_of_lag(now);
  return now + tolerated_lag;
}

void RoomRecording::roll_over_if_full(const Match& match, bool stands_still) {
  // A new file that would be hardly smaller is of no use.
  if (file_->size_bytes() <
      std::max(disk_.full_file_bytes(stands_still), 2 * file_->opening_bytes()))
    return;
  recorder_->finish(match);
  start_again(match);
}

void RoomRecording::finish(const Match& match) {
  // A stop is the last chance to leave something to resume from, so a disk that failed gets it.
  if (file_ && file_->failed()) start_again(match);
  if (recorder_) recorder_->finish(match);
  submit();
  recorder_.reset();
}

void RoomRecording::finish_after_failure(const std::string& reason,
                                         std::span<const Command> commands) {
  if (recorder_) recorder_->finish_after_failure(reason, commands);
  submit();
  recorder_.reset();
}

}  // namespace sametick
