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
  recorder.finish(playback.match());
}

}  // namespace sametick::replay
