#pragma once

#include <optional>

#include "sim/replay/divergence.hpp"
#include "sim/replay/playback.hpp"

namespace sametick::replay {

/// A playback that remembers its last few ticks, so that it can tell what led to a divergence.
struct RecentPlayback {
  RecentPlayback(const Recording& recording, const PlaybackOptions& options)
      : playback(recording, options) {}

  const Report& step() {
    const Report& report = playback.step();
    recent.add(playback.recorded().commands(), report);
    return report;
  }

  Playback playback;
  RecentTicks recent;
};

/// The recording's own game at that tick, if it gets there as it was recorded. It does not if the
/// engine has changed since.
std::optional<RecentPlayback> recent_playback_at(const Recording& recording, const MatchHost& host,
                                                 Tick tick);

/// A cursor at the first keyframe at or after that tick, if there is one.
std::optional<Cursor> keyframe_from(const Recording& recording, Tick tick);

}  // namespace sametick::replay
