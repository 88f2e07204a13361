#pragma once

#include <filesystem>

#include "server/commands/replay_commands.hpp"
#include "sim/replay/playback.hpp"

// How the `replay` commands open a recording, and what they all say about it.

namespace sametick {

/// Says on standard error if the file is incomplete or unreliable, or its match failed.
void warn_about(const replay::Recording& recording);

/// Throws Error.
replay::Recording open_whole(const RecordingFile& file);

/// Throws Error, with the ticks that the file has.
void require_tick(const replay::Recording& recording, Tick tick);

struct RecordingPart {
  replay::Recording recording;
  Tick first;
  Tick last;
};

/// Throws Error for a range that the file does not have. Of a damaged file it gives a range that
/// was asked to end before the damage, or to start after it.
RecordingPart open_part(const RecordingFile& file, TickRange range);

/// The last tick of a part or, for a match that halted and a range with no end, its fatal tick.
Tick end_with_fatal_tick(const RecordingPart& part, TickRange range);

/// For a quiet playback on the game in a folder or, if that is empty, on the recording's own.
replay::PlaybackOptions playback_on(const std::filesystem::path& game, const Functions& functions);

/// Whether the playback has run as recorded. If not, says so on standard error.
bool runs_as_recorded(const replay::Playback& playback);

/// Scripts print only when they are played in order to be checked.
MatchHost quiet_host(Functions functions);

}  // namespace sametick
