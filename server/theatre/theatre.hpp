#pragma once

#include "server/room/gathering.hpp"
#include "sim/replay/playback.hpp"

namespace sametick::server {

/// Plays a recording to spectators, who share one timeline and may all steer it. One who follows a
/// player is shown that player's secrets too.
class Theatre final : public Venue {
 public:
  static constexpr std::size_t max_spectators = 64;

  /// Shows the ticks from `first` to `last`, which the recording must have. It waits at the first
  /// until somebody comes. Throws what Playback throws.
  Theatre(net::Time now, replay::Playback playback, Tick first, Tick last, const Log& log);

  std::optional<net::CloseReason> admit(net::Time now, Entrant& entrant) override;
  std::optional<net::Drop> handle_datagram(net::Time now, net::ConnectionId id,
                                           const net::Datagram& datagram) override;
  void advance(net::Time now, const SendDatagram& send) override;
  net::Time deadline() const override { return finished() ? net::never : last_frame_ + period(); }
  std::vector<net::ConnectionId> take_released() override { return gathering_.take_released(); }
  shown::Room listing() const override;
  void close(net::Time now, const net::CloseReason& reason) override;
  bool finished() const override { return ending_ && gathering_.empty(); }

  bool failed() const { return ending_ && ending_->code == net::CloseCode::room_failed; }

 private:
  net::Duration period() const;
  void play_frame();
  /// Changes the timeline, and gives the tick to be at instead of `tick`.
  Tick heed(const shown::PlaybackRequest& request, Tick tick);
  void play_to(Tick tick);
  void jump_to(Tick tick);

  Log log_;
  replay::Playback playback_;
  Gathering gathering_;
  shown::Timeline timeline_;
  net::Time last_frame_;
  /// Below full speed, a tick takes several frames to come due.
  double ticks_due_ = 0;
  bool begun_ = false;
  bool difference_told_ = false;
  std::optional<net::CloseReason> ending_;
};

}  // namespace sametick::server
