#pragma once

#include "server/replay/local_room.hpp"
#include "sim/replay/cursor.hpp"

namespace sametick::server {

/// Plays on from a tick of a recording, with one client in the place of one of its players. The
/// others do as they were recorded, and stand still once the recording has ended.
class BranchRoom final : public LocalRoom {
 public:
  /// Runs one tick of the match, and may record it.
  using Step = std::function<const Report&(std::span<const Command> commands)>;

  /// The match must outlive it, and the cursor stand at its tick. It waits for its client.
  BranchRoom(Clock clock, Match& match, Step step, replay::Cursor others, PlayerNumber player,
             const Log& log);

 private:
  std::optional<net::CloseReason> seat(JoiningClient& joining) override;
  void play_frame() override;
  const Match& shown_match() const override { return match_; }
  std::uint32_t max_players() const override { return 1; }

  void add_recorded_commands(std::vector<Command>& commands);

  Match& match_;
  Step step_;
  replay::Cursor others_;
  PlayerNumber player_;
  bool end_told_ = false;
  ThrottledLog fault_log_;
};

/// Finds a player by name or, given none, the first person, and makes a person of a bot. Throws
/// Error, with the names that there are.
PlayerNumber take_over_player(Match& match, const std::string& name);

}  // namespace sametick::server
