#pragma once

#include <sametick/client/client.hpp>

#include "client/controls/actions.hpp"

namespace sametick::controls {

/// The controls of somebody who watches: whom they follow, and how a recording plays.
class Spectating {
 public:
  explicit Spectating(client::Client& client) : client_(client) {}

  /// Takes the actions from `follow` on. `tick` is the one on the screen.
  void perform(const Action& action, Tick tick, client::Time now);
  /// Seeks to a share of the recording, from 0 to 1.
  void seek_share(double share, client::Time now);
  /// Lets go of the followed player as soon as there is a push.
  void roam(Vec push, const shown::View& view, client::Duration elapsed);

 private:
  void follow_neighbour(int way);
  void keep_inspected_in_view(const shown::View& view);
  void seek(Tick tick, client::Time now);

  client::Client& client_;
  std::optional<Vec> eye_;
  EntityId inspected_;
  /// Until the viewer roams or follows a player.
  bool trails_inspected_ = false;
  /// Seeks in quick succession add up, though the screen has not yet followed them.
  Tick sought_;
  std::optional<client::Time> sought_at_;
};

}  // namespace sametick::controls
