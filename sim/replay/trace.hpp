#pragma once

#include "sim/replay/playback.hpp"
#include "sim/replay/tracer.hpp"

namespace sametick::replay {

/// A playback that lists its changes.
class Trace {
 public:
  /// Stands a little before the filter's first tick, so that it sees what was set in motion then.
  /// Throws as Playback does.
  Trace(const Recording& recording, PlaybackOptions options, const TraceFilter& filter,
        Tracer::Sink sink);

  /// Runs up to a tick, and also the fatal one if that is the one after the last. It tells `after`
  /// of each. Throws as Playback does.
  void run_to(Tick last, const std::function<void(const Report& report)>& after = {});

  const Playback& playback() const { return playback_; }
  const Wording& wording() const { return tracer_.wording(); }

 private:
  Tracer tracer_;
  Playback playback_;
};

/// The line that `replay trace` would give for the last change behind a difference, of those up to
/// a tick. It is empty if there is none, or the match does not run that far.
std::string last_change(const Recording& recording, const PlaybackOptions& options,
                        const Difference& difference, Tick from, Tick to);

}  // namespace sametick::replay
