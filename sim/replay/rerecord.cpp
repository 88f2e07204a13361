#include "sim/replay/rerecord.hpp"

namespace sametick::replay {

void rerecord(Playback& playback, Tick last, RecordSink sink, const RecorderOptions& options,
              const Progress& progress) {
  Recorder recorder(playback.match(), std::move(sink), options);
  while (playback.tick() < last && !playback.at_end()) {
    playback.step();
    recorder.record(playback.match(), playback.recorded().commands());
    if (progress) progress(playback.tick());
  }
  const Outline& outline = playback.recording().outline();
  if (last > playback.tick() && playback.has_fatal_tick()) {
    recorder.finish_after_failure(*outline.failure, outline.fatal_commands);
  } else {
    recorder.finish(playback.match());
  }
}

}  // namespace sametick::replay
