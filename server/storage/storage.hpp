#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/config/configuration.hpp"
#include "server/room/room.hpp"
#include "server/storage/crash_recovery.hpp"

// What the scheduler's rooms keep across restarts. `serve` gives them a FolderStorage, and the
// tests on virtual time one in memory.

namespace sametick::server {

/// Keeps one room across restarts: it recovers the room's match, and records it. Only the thread
/// that runs the room may call it, and it must outlive the room.
class RoomPersistence {
 public:
  /// A match that can be brought back, and the folder of its game, if that is known.
  struct Kept {
    std::filesystem::path file;
    std::filesystem::path game;
  };

  virtual ~RoomPersistence() = default;

  /// The folder of the game that the room was last in. It is empty if that is not known.
  virtual std::filesystem::path last_game() = 0;
  /// The match that the room was in, if that is to go on.
  virtual std::optional<RecoveredRoom> recover(const RecoveryRequest& request) = 0;
  /// The recording of that name or, given none, the last that was displaced or set aside.
  virtual std::optional<Kept> find_kept(const std::string& recording) = 0;
  /// Throws Error.
  virtual RecoveredRoom restore(const RecoveryRequest& request, const Kept& kept) = 0;

  /// Says how the file of the room's next match is to start.
  virtual void prepare(FileStart start) = 0;
  /// Says, after `prepare`, that the match saves players. Gives what tells the store how far it is
  /// recorded, or null if the store need not wait for that.
  virtual std::shared_ptr<saves::RecordedTicks> follow_saves(
      const saves::MatchKey& key, const std::shared_ptr<saves::StoreSignal>& signal) = 0;
  /// The hooks to make the room with.
  virtual RoomHooks hooks() = 0;
  virtual void note_pace(const replay::Pace& pace) = 0;
  /// Queues the ticks that wait to be written, for a room that is slow or stands still.
  virtual void flush(const Room& room, bool stands_still) = 0;
  /// Call it at the end of each turn. Gives the time by which the room should have its next.
  virtual net::Time watch_disk(net::Time now, const Room& room) = 0;
  virtual bool is_recording() const = 0;
  /// Ends the recording. Call it before the room's match is replaced, and when the room stops.
  virtual void finish(const Room& room) = 0;
};

/// Any thread may call it, for one room at a time.
class Storage {
 public:
  virtual ~Storage() = default;

  /// Gives null if matches are not recorded.
  virtual std::unique_ptr<RoomPersistence> open_room(const std::string& name) = 0;

  // A room that was made while the server ran is saved, so that the next server opens it again.
  virtual std::vector<config::RoomPlan> saved_rooms() = 0;
  virtual void save_room(const config::RoomPlan& plan) = 0;
  virtual void forget_room(const std::string& name) = 0;

  /// Old recordings are removed only while every room is open, so that no room loses the file that
  /// it is to be recovered from.
  virtual void set_pruning(bool prunes) = 0;
};

}  // namespace sametick::server
