#pragma once

#include "server/replay/inspector.hpp"
#include "server/replay/local_room.hpp"
#include "sim/replay/playback.hpp"

namespace sametick::server {

/// What a ReplayRoom shows.
struct Showing {
  /// The recording must have these ticks.
  Tick first;
  Tick last;
  /// If given, it opens here, paused.
  std::optional<Tick> opens_at;
  /// The entity that each viewer starts by inspecting. It may be null.
  EntityId inspected;
  /// The lines that each viewer is told.
  std::vector<std::string> notices;
};

/// Plays a recording to spectators, who share one timeline and may all steer it. One who follows a
/// player is shown that player's secrets too.
class ReplayRoom final : public LocalRoom {
 public:
  static constexpr std::size_t max_spectators = 64;

  /// It waits at its start until somebody comes. If the playback runs an edited game, `recorded`
  /// may run the recording's own beside it. Throws what Playback throws.
  ReplayRoom(Clock clock, replay::Playback playback, std::optional<replay::Playback> recorded,
             Showing showing, const Log& log);

 private:
  std::optional<net::CloseReason> seat(JoiningClient& joining) override;
  void play_frame() override;
  const Match& shown_match() const override;

  bool shows_recorded() const { return timeline_.scripts == shown::Timeline::Scripts::recorded; }
  /// Deals with the clients' requests, and gives the tick to be at.
  Tick take_requests();
  /// Changes the timeline, and gives the tick to be at instead of `tick`.
  Tick apply(const shown::PlaybackRequest& request, Tick tick);
  void play_to(Tick tick);
  void jump_to(Tick tick);
  void show_anew();

  replay::Playback playback_;
  std::optional<replay::Playback> recorded_;
  Showing showing_;
  Inspector inspector_;
  shown::Timeline timeline_;
  /// Below full speed, a tick takes several frames to come due.
  double ticks_due_ = 0;
  bool begun_ = false;
  bool difference_told_ = false;
};

}  // namespace sametick::server
