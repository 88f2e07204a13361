#include "sim/replay/recent_playback.hpp"

namespace sametick::replay {

std::optional<RecentPlayback> recent_playback_at(const Recording& recording, const MatchHost& host,
                                                 Tick tick) {
  try {
    RecentPlayback replayed(recording, {.host = host});
    replayed.playback.seek(tick + -RecentTicks::kept_ticks);
    while (replayed.playback.tick() < tick) replayed.step();
    if (!replayed.playback.first_difference()) return replayed;
  } catch (const Damaged&) {
    throw;
  } catch (const std::runtime_error&) {
    // A game that no longer loads, or that overruns, has nothing to tell.
    return std::nullopt;
  }
  return std::nullopt;
}

std::optional<Cursor> keyframe_from(const Recording& recording, Tick tick) {
  Cursor cursor(recording, tick);
  cursor.advance_to(tick);
  while (!cursor.at_keyframe() && !cursor.at_end()) cursor.advance();
  if (!cursor.at_keyframe()) return std::nullopt;
  return cursor;
}

}  // namespace sametick::replay
