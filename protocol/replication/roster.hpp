#pragma once

#include <map>
#include <set>

#include <sametick/sim/presentation.hpp>

#include "protocol/replication/scene.hpp"
#include "protocol/replication/server_messages.hpp"

namespace sametick::replication {

/// The players, and the columns of the scoreboard that everyone may see, as messages that all
/// viewers share.
class Roster {
 public:
  /// Both must outlive this.
  Roster(const World& world, const Presentation& presentation);

  void update(std::span<const PlayerNumber> changed);
  /// Once a frame: what has changed, or null. The more players there are, the longer changes are
  /// gathered, since each message goes to all of them.
  net::SharedBytes take_change();
  /// For a newcomer.
  const net::SharedBytes& whole();

  /// As of the last update. Null if nobody had that number.
  const shown::Player* find(PlayerNumber number) const;

 private:
  static constexpr std::size_t players_per_frame_of_delay = 64;

  const World* world_;
  const Presentation* presentation_;
  std::map<PlayerNumber, shown::Player> players_;
  std::set<PlayerNumber> unsent_;
  std::size_t frames_waited_ = 0;
  net::SharedBytes whole_;
};

}  // namespace sametick::replication
