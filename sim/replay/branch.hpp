#pragma once

#include "sim/replay/playback.hpp"

namespace sametick::replay {

/// A match of its own, to be played on under the newest rules from where a recording stood after a
/// tick. It runs the recorded scripts or, if `options` has a game, that game with its edits made.
/// What that game has no place for is told to the host's `print`. Throws as Playback does.
Match branch_from(const Recording& recording, Tick tick, const PlaybackOptions& options);

}  // namespace sametick::replay
