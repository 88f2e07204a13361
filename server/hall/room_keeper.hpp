#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/recording/recovery.hpp"
#include "server/recording/room_recording.hpp"
#include "server/room/room.hpp"

namespace sametick::server {

/// Keeps one room across restarts: recovers its match, records it, and moves it on to the installed
/// game. It belongs to the room's thread.
class RoomKeeper {
 public:
  /// The writer must outlive it, and it the room.
  RoomKeeper(DiskWriter& disk, std::string room, MatchHost host);

  /// The match that the room was in, if that is to go on. The room must be made with it.
  std::optional<Match> recover(const GameChoice& game, bool seed_was_chosen);
  /// To make the room with.
  RoomObserver observer();

  /// Whether the match runs other scripts or settings than those installed.
  bool change_is_pending() const { return pending_.has_value(); }
  /// To be called between the room's ticks. Adopts a pending change once the round is over, or at
  /// once if `forced`. Returns whether it did.
  bool adopt_change(net::Time now, Room& room, bool forced = false);

  /// For a room that is about to stand still.
  void flush() { recording_.flush(); }
  bool is_recording() const { return recording_.is_recording(); }

  /// Ends the recording. Call it before the room's match is replaced, and when the room stops.
  void finish(const Room& room);

 private:
  DiskWriter& disk_;
  std::string name_;
  MatchHost host_;
  RoomRecording recording_;
  std::optional<AppendPoint> append_;
  std::unique_ptr<RecoveryMark> mark_;
  std::optional<OpenedGame> pending_;
  Value resumed_round_;
};

RecordingLog recording_log(Log log);

}  // namespace sametick::server
