// `replay trim`, and `replay add`, which trims a recording into a game's tests.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/cli/exit_status.hpp"
#include "base/files/durable_file.hpp"
#include "base/files/output_file.hpp"
#include "base/json/json_text.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/progress_line.hpp"
#include "server/commands/recording_test.hpp"
#include "server/commands/replay_input.hpp"
#include "server/commands/test_files.hpp"
#include "sim/replay/rerecord.hpp"
#include "sim/replay/summary.hpp"

namespace sametick {
namespace {

/// Writes nothing, and says why, unless the part runs as it was recorded.
bool write_part(const RecordingPart& part, Tick last, const std::filesystem::path& output,
                Readers readers, std::uint32_t keyframe_ticks, const Functions& functions) {
  ReplacingFile file(output, readers);
  replay::Playback playback(part.recording, {.host = quiet_host(functions)});
  playback.seek(part.first);
  replay::rerecord(playback, last, replay::encode_to([&](std::span<const std::uint8_t> bytes) {
                     file.write(bytes);
                   }),
                   {.keyframe_ticks = keyframe_ticks},
                   ProgressLine("writing", part.first, part.last).reporter());
  if (!runs_as_recorded(playback)) return false;
  file.commit();
  return true;
}

RecordingPart open_part_to_copy(const RecordingFile& file, TickRange range) {
  RecordingPart part = open_part(file, range);
  if (const std::string& scenario = part.recording.header().scenario; !scenario.empty()) {
    fail(part.recording.source().name, " is of the scenario ", quote(scenario),
         ", whose own changes to the world are no commands; it can only be watched and read");
  }
  return part;
}

std::string summary_of(const replay::Recording& recording, const Functions& functions) {
  replay::Playback playback(recording, {.host = quiet_host(functions)});
  replay::Summary summary(playback.match());
  while (!playback.at_end()) summary.add(playback.world(), playback.step());
  return summary.text(playback.match());
}

std::string test_name(const ReplayAddOptions& options) {
  std::string name = options.name.empty() ? options.file.path.stem().string() : options.name;
  if (name.ends_with(".tick")) name.resize(name.rfind('.'));
  if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos ||
      printable(name) != name)
    fail(quote(name), " cannot name a test; give --name a plain file name");
  return name;
}

}  // namespace

int run_replay_trim(const ReplayTrimOptions& options) {
  const RecordingPart part = open_part_to_copy(options.file, options.range);
  std::error_code ignored;
  if (equivalent(options.file.path, options.output, ignored))
    fail(printable(options.output.string()),
         " is the recording itself; name another file to write");
  check_output(options.output, recording_output, replaces_if(options.force));
  // A part of a private recording has the same secrets.
  const bool is_private = (status(options.file.path, ignored).permissions() &
                           std::filesystem::perms::others_read) == std::filesystem::perms::none;
  if (!write_part(part, end_with_fatal_tick(part, options.range), options.output,
                  is_private ? Readers::owner : Readers::anyone,
                  options.keyframe_ticks != 0 ? options.keyframe_ticks
                                              : part.recording.header().keyframe_ticks,
                  options.functions))
    return exit_status::failure;
  if (options.json) {
    print_json({{"ticks", part.last - part.first},
                {"first_tick", part.first.count},
                {"last_tick", part.last.count}});
  } else {
    fmt::print("wrote {}: {} ticks, from {} to {}\n", printable(options.output.string()),
               part.last - part.first, part.first.count, part.last.count);
  }
  return exit_status::success;
}

int run_replay_add(const ReplayAddOptions& options) {
  const RecordingPart part = open_part_to_copy(options.file, options.range);
  const Tick last = end_with_fatal_tick(part, options.range);
  if (part.first == last) fail("a test needs at least one tick");
  const OpenedGame game = open_game({.folder = options.game});
  const RecordingTest test{game, quiet_host(options.functions),
                           "tests/" + test_name(options) + ".tick",
                           TestFiles(GameFolder(options.game), game, options.functions).invariants};
  const std::filesystem::path path = options.game / test.file;
  std::error_code ignored;
  for (const std::filesystem::path& written : {path, summary_path(path)}) {
    if (exists(written, ignored))
      fail(printable(written.string()), " exists already; remove it, or choose another --name");
  }
  make_folders(path.parent_path());
  const auto each_second = static_cast<std::uint32_t>(part.recording.header().tick_rate);
  if (!write_part(part, last, path, Readers::anyone,
                  options.keyframe_ticks != 0 ? options.keyframe_ticks : each_second,
                  options.functions))
    return exit_status::failure;
  replace_file(summary_path(path),
               summary_of(open_whole({path, options.file.most_memory_bytes}), options.functions));
  fmt::print("added {} and its summary: {} ticks, from {} to {}\n", printable(path.string()),
             part.last - part.first, part.first.count, part.last.count);

  const RecordingTest::Outcome outcome = test.run(false);
  if (!outcome.failure) return exit_status::success;
  fmt::print("On the game as it is now, this test fails:\n{}\n", *outcome.failure);
  // To hold a bug is what such a recording is added for.
  return outcome.shows_bug ? exit_status::success : exit_status::failure;
}

}  // namespace sametick
