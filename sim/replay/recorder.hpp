#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sim/replay/records.hpp"

namespace sametick::replay {

using RecordSink = std::function<void(Record record)>;
using ByteSink = std::function<void(std::span<const std::uint8_t> bytes)>;

/// Encodes each record at once, as the next block of a new file.
RecordSink encode_to(ByteSink sink);

struct RecorderOptions {
  /// The ticks between keyframes. With 0, eight seconds, and more for a world of many thousands.
  std::uint32_t keyframe_ticks = 0;
  /// Whether ticks are given out within two thirds of a second, for a match that runs in real time.
  /// Otherwise they wait for the next keyframe, which packs them better.
  bool live = false;
  /// Whether a file of this very match ends at this tick, and is to go on.
  bool appends = false;
  /// If given, keyframes are taken when is_save_due() says so for this room.
  std::optional<std::string> room;
  /// See Header::scenario.
  std::string scenario;
};

/// Follows a match and gives out the records of its file. Whatever the sink throws comes out.
class Recorder {
 public:
  /// Gives out the header and the first keyframe. The match may be at any tick.
  Recorder(const Match& match, RecordSink sink, RecorderOptions options = {});

  /// To be called after each step of the match, with the commands of that step.
  void record(const Match& match, std::span<const Command> commands);
  /// For a scenario: records a world that has changed since the last tick.
  void record_edit(const Match& match) { add_keyframe(match); }
  /// Gives out the ticks that are waiting.
  void flush();
  void note_pace(const Pace& pace);
  /// Ends the recording, with a keyframe of its last tick.
  void finish(const Match& match);
  /// Ends the recording of a match that could not run its next tick, with that tick's commands.
  void finish_after_failure(const std::string& reason, std::span<const Command> commands);

 private:
  void add_map(const std::shared_ptr<const Map>& map);
  void add_present_map(const Match& match);
  void add_keyframe(const Match& match);

  RecordSink sink_;
  RecorderOptions options_;
  TickRun waiting_;
  std::size_t waiting_commands_ = 0;
  Tick flush_due_;
  Tick last_keyframe_;
  Tick keyframe_due_;
  std::map<std::string, std::shared_ptr<const Map>> stored_maps_;
};

}  // namespace sametick::replay
