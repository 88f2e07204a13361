// An hour of `arena` with 16 players, recorded as a live room would: the size of the file, the
// speed of verifying it, the slowest seek, and the memory that verifying takes.

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>

#include "base/text/message.hpp"
#include "server/commands/parallel_verify.hpp"
#include "server/room/lag.hpp"
#include "sim/replay/recorder.hpp"
#include "sim/replay/trace.hpp"
#include "sim/replay/verify.hpp"
#include "tests/bench/scenes.hpp"

namespace sametick::bench {
namespace {

constexpr std::uint16_t recorded_players = 16;

/// A person at a keyboard and a mouse. The aim follows the nearest other player, shakily, and so
/// changes in every tick; the keys change three times a second, and the trigger twice.
class Hands {
 public:
  explicit Hands(PlayerNumber player) : player_(player), random_(static_cast<unsigned>(player)) {}

  void add_commands(std::vector<Command>& commands, const World& world, std::uint16_t fire) {
    const Input held = input_;
    if (random_() % 10 == 0) {
      const auto axis = [&] { return Fixed(static_cast<int>(random_() % 3) - 1); };
      input_.set_move({axis(), axis()});
    }
    if (random_() % 15 == 0) input_.buttons ^= fire;
    const Fixed error = angle(to_nearest(world)) - aim_;
    const Fixed shake = Fixed::from_raw(static_cast<int>(random_() % 257) - 128);
    aim_ += (error - error.round()) / 4 + shake;
    aim_ -= aim_.floor();
    input_.set_aim(direction(aim_));
    // The picture is up to a frame old, at 60 frames a second.
    const Fixed lag = 5 + Fixed::ratio(static_cast<int>(lag_random_() % 64), 128);
    if (const auto command = server::lag_command(world, player_, lag, input_, held))
      commands.emplace_back(*command);
    commands.emplace_back(SetInput{player_, input_});
  }

 private:
  Vec to_nearest(const World& world) const {
    const EntityId own = world.controlled_by(world.seat(player_));
    Vec nearest{1000, 0};
    for (const EntityId seat : world.seats()) {
      const EntityId other = world.controlled_by(seat);
      if (!own || !other || other == own) continue;
      const Vec way = world.position(other) - world.position(own);
      if (wide_dot(way, way) < wide_dot(nearest, nearest)) nearest = way;
    }
    return nearest;
  }

  PlayerNumber player_;
  std::mt19937 random_;
  std::mt19937 lag_random_{random_};
  Input input_;
  Fixed aim_;
};

/// The file is removed at once, and lives for as long as the recording.
replay::Recording record_arena(std::int64_t minutes) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / join_text("sametick-bench-", getpid(), ".tick");
  std::ofstream file(path, std::ios::binary);
  Match match = start_match({.folder = SAMETICK_ARENA, .seed = 1});
  replay::Recorder recorder(match, replay::encode_to([&](std::span<const std::uint8_t> bytes) {
                              file.write(reinterpret_cast<const char*>(bytes.data()),
                                         std::ssize(bytes));
                            }),
                            {.live = true});
  const std::vector<std::string>& buttons = match.setup().buttons;
  const auto fire = std::find(buttons.begin(), buttons.end(), "fire");
  if (fire == buttons.end()) fail("arena has no button `fire`");
  const auto fire_bit = static_cast<std::uint16_t>(1U << (fire - buttons.begin()));

  std::vector<Hands> players;
  std::vector<Command> commands;
  for (std::uint16_t number = 0; number < recorded_players; ++number) {
    players.emplace_back(PlayerNumber{number});
    std::mt19937_64 key(number);
    commands.emplace_back(Join{PlayerNumber{number}, join_text("Player ", number),
                               fmt::format("{:016x}{:016x}", key(), key())});
  }
  while (match.world().tick().count < minutes * 60 * match.world().rules().tick_rate) {
    const Report& report = match.step(commands);
    if (!report.faults.empty()) fail(describe(report.faults.front(), match.world()));
    recorder.record(match, commands);
    commands.clear();
    for (Hands& hands : players) hands.add_commands(commands, match.world(), fire_bit);
  }
  recorder.finish(match);
  file.close();
  replay::Source source = replay::file_source(path);
  remove(path);
  return replay::Recording(std::move(source));
}

std::size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

struct Verified {
  double seconds = 0;
  std::size_t peak_heap_bytes = 0;
};

Verified open_and_verify(const replay::Source& source) {
  const std::size_t before = heap_bytes();
  std::size_t peak = before;
  const auto watch_heap = [&](Tick tick) {
    if (tick.count % 101 == 0) peak = std::max(peak, heap_bytes());
  };
  const Stopwatch watch;
  if (!replay::verify(replay::Recording(source), {.progress = watch_heap}).ok())
    fail("the recording does not verify");
  return {watch.seconds(), peak - before};
}

/// Each is to the tick before a keyframe, which is the furthest from the keyframe before.
double slowest_seek_ms(const replay::Recording& recording) {
  std::vector<Tick> targets;
  for (replay::Cursor cursor(recording); !cursor.at_end();) {
    cursor.advance();
    if (cursor.at_keyframe()) targets.push_back(cursor.tick() + -1);
  }
  std::shuffle(targets.begin(), targets.end(), std::mt19937(1));
  replay::Playback playback(recording);
  double slowest = 0;
  for (const Tick target : targets) {
    const Stopwatch watch;
    playback.seek(target);
    slowest = std::max(slowest, watch.seconds());
    if (playback.first_difference()) fail("a seek went wrong");
  }
  return slowest * 1000;
}

/// Finds and words each change, and prints none.
void report_trace(const replay::Recording& recording, const char* what,
                  const replay::TraceFilter& filter, double verifying_s) {
  const Stopwatch watch;
  std::size_t changes = 0;
  std::optional<replay::Trace> trace;
  trace.emplace(recording, replay::PlaybackOptions{}, filter, [&](const replay::Change& change) {
    changes += to_string(change, trace->wording()).empty() ? 0U : 1U;
  });
  trace->run_to(recording.outline().last_tick);
  fmt::print("  trace         {:.2f} times as long as verifying, for {} changes to {}\n",
             watch.seconds() / verifying_s, changes, what);
}

Result measure_recording() {
  const replay::Recording hour = record_arena(60);
  const Verified tenth = open_and_verify(record_arena(6).source());
  const Verified whole = open_and_verify(hour.source());
  const auto ticks = static_cast<double>(hour.outline().ticks());
  fmt::print("recording: an hour of arena, {} players whose input changes in every tick\n",
             recorded_players);
  fmt::print("  size          {:.2f} MB\n", static_cast<double>(hour.source().size_bytes) / 1e6);
  const Stopwatch on_two_threads;
  if (!verify_in_parallel(hour, {}, 2).ok()) fail("the recording does not verify in parallel");
  fmt::print("  verification  {:.0f} times real time, and {:.0f} on two threads\n",
             3600 / whole.seconds, 3600 / on_two_threads.seconds());
  report_trace(hour, "every entity's hp", {.field = "hp"}, whole.seconds);
  report_trace(hour, "all fields of one player", {.player = "Player 3"}, whole.seconds);
  fmt::print("  slowest seek  {:.1f} ms, of {}\n", slowest_seek_ms(hour),
             hour.outline().keyframes - 1);
  fmt::print("  peak heap     {} KiB, and {} KiB for six minutes\n", whole.peak_heap_bytes / 1024,
             tenth.peak_heap_bytes / 1024);
  return {.scene = "recording",
          .ours = {whole.seconds * 1e9 / ticks},
          .peer = "real time",
          .theirs = {3600e9 / ticks}};
}

}  // namespace

void add_recording_scenes(std::vector<Scene>& scenes) {
  scenes.push_back({.name = "recording", .measure_itself = measure_recording});
}

}  // namespace sametick::bench
