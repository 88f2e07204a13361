#pragma once

#include <sametick/sim/presentation.hpp>

#include "protocol/replication/outlook.hpp"
#include "protocol/replication/wording.hpp"
#include "protocol/transport/connection.hpp"
#include "protocol/transport/prefetch.hpp"

namespace sametick::replication {

/// All that a game's HUD and menus depend on, each thing once.
struct ScreenSources {
  ScreenSources(const World& world, const Presentation& presentation);

  std::vector<Reference> references;
  std::vector<Audience> audiences;
  /// A text shows how long a timer has left, and so changes by itself.
  bool counts_seconds = false;
  /// A menu lists players, or a column of the scoreboard is not for everyone.
  bool reads_seats = false;
};

/// One viewer's HUD, menus and private cells of the scoreboard. They are worked out here, with that
/// viewer's rights, so a client is sent only finished lines and cannot learn what lies behind them.
///
/// A spectator gets no menus, and only the HUD items that are about the match alone.
class Screen {
 public:
  /// Queues messages for what has changed. It only compares values unless one has.
  void update(const Presentation& presentation, const ScreenSources& sources,
              const Wording& wording, const Outlook& outlook, net::Connection& connection);

  void prefetch() const { net::prefetch<Value>(readings_); }

 private:
  bool note_changes(const ScreenSources& sources, const Scene& scene, const Outlook& outlook);

  /// What the sources were when the screen was last worked out.
  std::vector<Value> readings_;
  std::vector<std::optional<shown::HudItem>> hud_;
  std::vector<shown::Menu> menus_;
  std::vector<PrivateScores::Score> scores_;
};

}  // namespace sametick::replication
