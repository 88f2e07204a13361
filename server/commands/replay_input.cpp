#include "server/commands/replay_input.hpp"

#include <fmt/format.h>

#include "base/text/message.hpp"
#include "server/commands/console_host.hpp"

namespace sametick {

void warn_about(const replay::Recording& recording) {
  const replay::Outline& outline = recording.outline();
  const std::string& name = recording.source().name;
  if (outline.damage) {
    fmt::print(stderr, "{}; using the ticks that it has spared\n", *outline.damage);
  } else if (!outline.complete) {
    fmt::print(stderr,
               "{}: the recording is incomplete (cut short, or still being written); its last "
               "whole block ends at tick {}\n",
               name, outline.last_tick.count);
  }
  if (outline.unreliable)
    fmt::print(stderr, "{}: the recording is unreliable: {}\n", name, *outline.unreliable);
  if (outline.failure) {
    fmt::print(stderr, "{}: the match failed after tick {}: {}\n", name, outline.last_tick.count,
               *outline.failure);
  }
}

replay::Recording open_whole(const RecordingFile& file) {
  return replay::open_recording(file.path, {.most_memory_bytes = file.most_memory_bytes});
}

void require_tick(const replay::Recording& recording, Tick tick) {
  const replay::Outline& outline = recording.outline();
  if (tick >= outline.first_tick && tick <= outline.last_tick) return;
  fail(recording.source().name, " has no tick ", tick.count, ": it runs from ",
       outline.first_tick.count, " to ", outline.last_tick.count,
       outline.complete ? "" : ", and is incomplete");
}

RecordingPart open_part(const RecordingFile& file, TickRange range) {
  const auto open = [&](replay::OnDamage on_damage) {
    return replay::open_recording(file.path, {on_damage, file.most_memory_bytes});
  };
  replay::Recording recording = open(replay::OnDamage::keep_start);
  const bool starts_after_damage =
      recording.outline().damage && range.from > recording.outline().last_tick.count;
  if (starts_after_damage) recording = open(replay::OnDamage::keep_end);
  const replay::Outline& outline = recording.outline();
  const Tick first = range.from != TickRange::unset ? Tick{range.from} : outline.first_tick;
  const Tick last = range.to != TickRange::unset ? Tick{range.to} : outline.last_tick;
  if (outline.damage && !starts_after_damage &&
      (range.to == TickRange::unset || last > outline.last_tick))
    fail(*outline.damage, "; only the ticks up to ", outline.last_tick.count,
         " can be used, or with --from those of a later keyframe");
  require_tick(recording, first);
  require_tick(recording, last);
  if (first > last) fail("--from ", first.count, " is after --to ", last.count);
  warn_about(recording);
  return {std::move(recording), first, last};
}

Tick end_with_fatal_tick(const RecordingPart& part, TickRange range) {
  return part.last + (range.to == TickRange::unset && part.recording.outline().failure ? 1 : 0);
}

replay::PlaybackOptions playback_on(const std::filesystem::path& game, const Functions& functions) {
  return {quiet_host(functions),
          game.empty() ? std::nullopt : std::optional(open_game({.folder = game}))};
}

bool runs_as_recorded(const replay::Playback& playback) {
  const std::optional<Tick> parted = playback.first_difference();
  if (parted) {
    fmt::print(stderr, "{}: tick {} does not run as it was recorded; `replay verify` tells how\n",
               playback.recording().source().name, parted->count);
  }
  return !parted;
}

MatchHost quiet_host(Functions functions) {
  MatchHost host = console_host(std::move(functions));
  host.print = nullptr;
  return host;
}

}  // namespace sametick
