#pragma once

#include <memory>

#include "protocol/replication/map_bands.hpp"
#include "protocol/replication/news.hpp"
#include "protocol/replication/roster.hpp"
#include "protocol/replication/scene.hpp"
#include "protocol/replication/screen.hpp"

namespace sametick::replication {

class SnapshotWriter;

struct BroadcastSettings {
  /// The most that the snapshots of one client may take in one frame. Congestion lowers it.
  std::size_t snapshot_bytes_per_frame = 4 * net::max_payload_bytes;
  /// A spectator who follows a player is shown all that the player is, secrets too. For recordings.
  bool trust_spectators = false;
};

/// One world, shown to any number of Viewers: all the work that they can share. It only reads the
/// world, and does not care what steps it.
///
/// A frame goes: `update` after each step (there may be none), `begin_frame`, Viewer::send for
/// every viewer, `end_frame`.
class Broadcast {
 public:
  /// The world and the presentation must stay where they are until the next `restart`.
  Broadcast(const World& world, const Presentation& presentation, BroadcastSettings settings = {});
  Broadcast(const Broadcast&) = delete;
  Broadcast& operator=(const Broadcast&) = delete;
  ~Broadcast();

  /// Begins a new epoch, after the world was loaded or replaced.
  void restart(const World& world, const Presentation& presentation);
  /// A new map begins a new epoch too.
  void update(const Report& report);
  void set_timeline(const shown::Timeline& timeline);

  void begin_frame();
  void end_frame();

  const World& world() const { return *world_; }

 private:
  friend class Viewer;

  /// Past this many changes of tiles in a tick, sending the map again is cheaper.
  static constexpr std::size_t max_tile_changes = 1U << 16;

  /// What lasts for one epoch.
  struct Stage {
    Stage(const World& world, const Presentation& presentation);

    Scene scene;
    Roster roster;
    MapBands bands;
    ScreenSources screen_sources;
  };

  void begin_epoch();

  const World* world_ = nullptr;
  const Presentation* presentation_ = nullptr;
  BroadcastSettings settings_;
  std::uint64_t epoch_ = 0;
  // A viewer sends one of these two again when the pointer has changed.
  net::SharedBytes game_;
  net::SharedBytes timeline_;
  std::unique_ptr<Stage> stage_;
  News news_;
  /// For everyone who has begun this epoch.
  std::vector<net::SharedBytes> changes_;
  std::unique_ptr<SnapshotWriter> writer_;
  std::vector<const News::Placed*> found_events_;
};

}  // namespace sametick::replication
