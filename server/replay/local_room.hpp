#pragma once

#include "server/room/room_clients.hpp"
#include "server/scheduler/scheduled_room.hpp"
#include "sim/script/match/match.hpp"

namespace sametick::server {

/// The one room of a server that a tool has started for its own user. It has no seats to keep, and
/// nothing to recover.
class LocalRoom : public ScheduledRoom {
 public:
  void take_turn(Turn& turn, const Worker& worker) override;
  net::Time deadline() const override { return finished() ? net::never : pacer_.deadline(); }
  const RoomStatus& status() const override { return status_; }
  void set_bans(Bans bans) override;
  void set_draining(bool draining) override { draining_ = draining; }
  /// It has no players whose round is worth waiting for.
  void stop_after_round() override { stop(); }
  void stop() override;

 protected:
  /// It first shows this match, which may be moved afterwards.
  LocalRoom(Clock clock, const Match& match, const RoomClientsSettings& settings, const Log& log);

  /// Moves the client's connection in, or says why not.
  virtual std::optional<net::CloseReason> seat(JoiningClient& joining) = 0;
  /// Runs the ticks of a frame. What it throws ends the room.
  virtual void play_frame() = 0;
  virtual const Match& shown_match() const = 0;
  /// The page offers to join a room that has a seat, and shows one that has none at once.
  virtual std::uint32_t max_players() const { return 0; }

  RoomClients& clients() { return clients_; }
  net::Time now() const { return now_; }
  void update_status();

 private:
  std::optional<net::CloseReason> admit(JoiningClient& joining);
  void run_frame(const Worker& worker);
  void close(const net::CloseReason& reason);
  bool finished() const { return ending_ && clients_.empty(); }

  Clock clock_;
  net::Time now_;
  Log log_;
  RoomClients clients_;
  /// It gives the frames, at the game's rate.
  TickPacer pacer_;
  Bans bans_;
  bool draining_ = false;
  bool stopping_ = false;
  std::optional<net::CloseReason> ending_;
  RoomStatus status_;
};

}  // namespace sametick::server
