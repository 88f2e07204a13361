#pragma once

#include <optional>

#include "sim/replay/playback.hpp"
#include "sim/replay/recorder.hpp"

namespace sametick::replay {

/// Records a playback anew, from where it stands up to that tick, with the game that it runs. The
/// new file verifies by itself. It is the same match as the old only if the playback has no
/// first_difference() afterwards. If `last` lies after the
/// end, the fatal tick of a match that halted is kept too.
void rerecord(Playback& playback, Tick last, RecordSink sink, const RecorderOptions& options = {},
              const Progress& progress = {});

}  // namespace sametick::replay
