#include "sim/replay/witness.hpp"

namespace sametick::replay {

std::optional<Witness> witness_at(const Recording& recording, const MatchHost& host, Tick tick) {
  try {
    Witness witness(recording, {.host = host});
    witness.playback.seek(tick + -RecentTicks::kept_ticks);
    while (witness.playback.tick() < tick) witness.step();
    if (!witness.playback.first_difference()) return witness;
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
