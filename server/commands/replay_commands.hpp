#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <sametick/sim/rules.hpp>

// `sametick-server replay ...`. Each returns the exit status, or throws Error.

namespace sametick {

struct RecordingFile {
  std::filesystem::path path;
  /// Playback is refused once the world needs more than this.
  std::uint64_t most_memory_bytes = Limits::usual_memory_bytes;
};

/// What is left out is the recording's own first or last tick.
struct TickRange {
  static constexpr std::int64_t unset = -1;

  std::int64_t from = unset;
  std::int64_t to = unset;
};

struct ReplayInfoOptions {
  RecordingFile file;
  bool json = false;
};
int run_replay_info(const ReplayInfoOptions& options);

struct ReplayVerifyOptions {
  RecordingFile file;
  /// Empty for the recording's own.
  std::filesystem::path game;
  bool recorded_maps = false;
  bool json = false;
  Functions functions;
};
int run_replay_verify(const ReplayVerifyOptions& options);

struct ReplayDiffOptions {
  RecordingFile first;
  /// It is read with the limit of the first.
  std::filesystem::path second;
  bool json = false;
  Functions functions;
};
int run_replay_diff(const ReplayDiffOptions& options);

struct ReplayDumpOptions {
  RecordingFile file;
  std::int64_t tick = TickRange::unset;
  bool events = false;
  bool commands = false;
  TickRange range;
  bool json = false;
  Functions functions;
};
int run_replay_dump(const ReplayDumpOptions& options);

struct ReplayTraceOptions {
  RecordingFile file;
  /// Each is empty for any.
  std::string entity;
  std::string field;
  TickRange range;
  /// Empty for the recording's own.
  std::filesystem::path game;
  bool json = false;
  Functions functions;
};
int run_replay_trace(const ReplayTraceOptions& options);

struct ReplayProfileOptions {
  RecordingFile file;
  TickRange range;
  /// Empty for the recording's own.
  std::filesystem::path game;
  /// Where to write folded stacks. It may be empty.
  std::filesystem::path folded;
  bool force = false;
  bool json = false;
  Functions functions;
};
int run_replay_profile(const ReplayProfileOptions& options);

struct ReplayTrimOptions {
  RecordingFile file;
  std::filesystem::path output;
  bool force = false;
  TickRange range;
  /// With 0, as the recording has them.
  std::uint32_t keyframe_ticks = 0;
  bool json = false;
  Functions functions;
};
int run_replay_trim(const ReplayTrimOptions& options);

struct ReplayAddOptions {
  RecordingFile file;
  std::filesystem::path game;
  /// Empty for the file's own.
  std::string name;
  TickRange range;
  /// The ticks between keyframes. With 0 there is one a second.
  std::uint32_t keyframe_ticks = 0;
  Functions functions;
};
int run_replay_add(const ReplayAddOptions& options);

}  // namespace sametick
