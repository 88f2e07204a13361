#pragma once

#include <sametick/sim/presentation.hpp>

#include "protocol/replication/server/value_formatter.hpp"
#include "protocol/transport/connection.hpp"
#include "sim/screen/observer.hpp"

namespace sametick::replication {

/// All that a game's HUD and menus depend on, each thing once.
struct HudSources {
  HudSources(const World& world, const Presentation& presentation);

  std::vector<Reference> references;
  std::vector<Audience> audiences;
  /// A text shows how long a timer has left, and so changes by itself.
  bool counts_seconds = false;
  /// A menu lists players, or a column of the scoreboard is not for everyone.
  bool reads_seats = false;
  /// A reference leads to the state of another entity, and one does so from the items of a list.
  bool reads_others = false;
  bool lists_others = false;
};

/// One client's HUD, menus and private cells of the scoreboard. They are worked out here, with that
/// client's rights, so a client is sent only finished lines and cannot learn what lies behind them.
///
/// A spectator gets no menus, and only the HUD items that are about the match alone.
class HudReplicator {
 public:
  /// Queues messages for what has changed. It only compares values unless one has.
  void update(const Presentation& presentation, const HudSources& sources,
              const ValueFormatter& formatter, const screen::Observer& observer,
              net::Connection& connection);

 private:
  bool note_changes(const HudSources& sources, const ReplicationCache& cache,
                    const screen::Observer& observer);

  /// What the sources were when the screen was last worked out.
  std::vector<Value> readings_;
  std::vector<std::optional<shown::HudItem>> hud_;
  std::vector<shown::Menu> menus_;
  std::vector<PrivateScores::Score> scores_;
};

}  // namespace sametick::replication
