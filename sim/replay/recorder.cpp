#include "sim/replay/recorder.hpp"

#include <algorithm>
#include <utility>

#include "sim/replay/encoder.hpp"

namespace sametick::replay {

RecordSink encode_to(ByteSink sink) {
  return [sink = std::move(sink), encoder = Encoder()](const Record& record) mutable {
    Bytes bytes;
    encoder.encode(record, bytes);
    sink(bytes);
  };
}

Recorder::Recorder(const Match& match, RecordSink sink, RecorderOptions options)
    : sink_(std::move(sink)), options_(std::move(options)), flush_due_(match.world().tick() + 1) {
  if (!options_.appends) {
    sink_(Header{.setup = match.setup(),
                 .functions = match.host_functions(),
                 .tick_rate = match.world().rules().tick_rate,
                 .keyframe_ticks = options_.keyframe_ticks,
                 .scenario = options_.scenario});
  }
  add_keyframe(match);
  if (!options_.appends) add_present_map(match);
}

void Recorder::record(const Match& match, std::span<const Command> commands) {
  const World& world = match.world();
  for (const std::shared_ptr<const Map>& map : match.maps_just_loaded()) add_map(map);
  if (waiting_commands_ + commands.size() > TickRun::max_commands) flush();
  waiting_.add(commands, world.checksum());
  waiting_commands_ += commands.size();

  if (options_.room ? is_save_due(world, *options_.room) : world.tick() >= keyframe_due_)
    add_keyframe(match);
  // The first tick goes out alone, which shows at once that a recovered room has got further.
  if ((options_.live && world.tick() >= flush_due_) || waiting_.ticks.size() == TickRun::max_ticks)
    flush();
  if (waiting_.ticks.empty())
    flush_due_ = world.tick() + std::max(1, world.rules().tick_rate * 2 / 3);
}

void Recorder::flush() {
  waiting_commands_ = 0;
  if (!waiting_.ticks.empty()) sink_(std::exchange(waiting_, {}));
}

void Recorder::finish(const Match& match) {
  if (match.world().tick() != last_keyframe_) add_keyframe(match);
  sink_(End{});
}

void Recorder::finish_after_failure(const std::string& reason, std::span<const Command> commands) {
  flush();
  sink_(Note{Note::Type::failure, reason, {commands.begin(), commands.end()}});
  sink_(End{});
}

void Recorder::note_pace(const Pace& pace) {
  flush();
  sink_(Note{.type = Note::Type::pace, .pace = pace});
}

void Recorder::add_map(const std::shared_ptr<const Map>& map) {
  std::shared_ptr<const Map>& stored = stored_maps_[map->name];
  if (stored == map || (stored && *stored == *map)) return;
  stored = map;
  flush();
  sink_(map);
}

/// No tick needs it, but without it a test could not tell an edit to the map from play.
void Recorder::add_present_map(const Match& match) {
  const std::string name = round_state(match.world()).map;
  if (!std::ranges::binary_search(match.setup().map_names, name)) return;
  std::shared_ptr<const Map> map;
  try {
    map = match.map_source()(name);
  } catch (const Error&) {
    return;
  }
  add_map(map);
}

void Recorder::add_keyframe(const Match& match) {
  const World& world = match.world();
  flush();
  sink_(match.save());
  last_keyframe_ = world.tick();
  keyframe_due_ = world.tick() + (options_.keyframe_ticks != 0 ? options_.keyframe_ticks
                                                               : usual_ticks_between_saves(world));
}

}  // namespace sametick::replay
