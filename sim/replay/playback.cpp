#include "sim/replay/playback.hpp"

#include <algorithm>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/replay/carry_edits.hpp"
#include "sim/replay/carry_over.hpp"
#include "sim/replay/recorded_maps.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick::replay {
namespace {

Match load_game(const Recording& recording, const PlaybackOptions& options, MapSource maps) {
  const Header& header = recording.header();
  const std::string& file = recording.source().name;
  if (header.setup.rules > rules_version) {
    fail(file, ": the recording needs version ", header.setup.rules,
         " of the rules, and this program has version ", rules_version, "; use a newer Sametick");
  }
  MatchSetup setup = header.setup;
  MatchHost host = options.host;
  host.maps = std::move(maps);
  host.most_memory_bytes = recording.most_memory_bytes();
  if (options.game) {
    setup.source = options.game->setup.source;
    if (options.newest_rules) setup = under_newest_rules(std::move(setup));
    return {std::move(setup), std::move(host)};
  }
  host.replays = true;
  for (const std::string& function : header.functions) {
    if (host.functions.contains(function)) continue;
    fail(file, ": the recording needs the C++ function ", quote(function),
         "; use the server program that its game was built into");
  }
  try {
    return {std::move(setup), std::move(host)};
  } catch (const Error& error) {
    fail(file, ": the recorded game does not load: ", error.what());
  }
}

std::optional<OpenedGame> other_game(const Recording& recording, const PlaybackOptions& options) {
  if (!options.game || options.newest_rules) return options.game;
  return under_rules(*options.game, recording.header().setup.rules);
}

}  // namespace

struct Playback::MapSupply {
  bool game_has(const std::string& name) const {
    return game && game->maps && std::ranges::binary_search(game->setup.map_names, name);
  }

  std::shared_ptr<const Map> find(const std::string& name) {
    if (game_has(name)) return game->maps(name);
    std::shared_ptr<const Map> map;
    try {
      map = recorded.find(name, tick);
      // Another game's rounds may end sooner than the recorded ones did.
      if (!map && game) map = recorded.find(name, last_tick);
    } catch (const Error&) {
      damage = std::current_exception();
      throw;
    }
    if (!map && spare) map = spare(name);
    if (!map) fail("the recording has no map ", quote(name));
    return map;
  }

  RecordedMaps recorded;
  std::optional<OpenedGame> game;
  Tick last_tick;
  Tick tick;
  MapSource spare;
  /// The match takes an Error from its host for a fault and goes on, so it is kept for later.
  std::exception_ptr damage;
};

Playback::Playback(const Recording& recording, const PlaybackOptions& options)
    : cursor_(recording, options.game ? Tick{} : options.start),
      maps_(std::make_shared<MapSupply>(
          MapSupply{RecordedMaps(recording), other_game(recording, options),
                    recording.outline().last_tick, cursor_.tick(), options.spare_maps})),
      match_(load_game(recording, options,
                       [maps = maps_](const std::string& name) { return maps->find(name); })),
      seeks_often_(options.seeks_often) {
  if (options.game) {
    // From tick 0 the game makes its own start, so that a change to that is seen too.
    if (tick() != Tick{}) load_within_limit([&] { carry_into_other_game(options.host); });
    other_saves_[tick()] = match_.save();
  }
  start_from(cursor_);
}

void Playback::carry_into_other_game(const MatchHost& host) {
  carry_over(cursor_.keyframe(), match_);
  std::optional<Match> recorded;
  try {
    recorded = load_game(recording(), {.host = {.functions = host.functions}}, nullptr);
  } catch (const Error&) {
    // Its C++ functions may be gone, and then nothing tells what was edited.
    return;
  }
  carry_kind_edits(recorded->world(), match_.world());
  const std::string name = round_state(world()).map;
  if (!maps_->game_has(name)) return;
  carry_map_edits(*recorded, maps_->recorded.find(name, tick()).get(), *maps_->game->maps(name),
                  match_.world());
}

const Report& Playback::step() {
  maps_->tick = tick();
  tick_unfinished_ = true;
  cursor_.advance();
  const Report& report = match_.step(cursor_.commands());
  if (maps_->damage) std::rethrow_exception(std::exchange(maps_->damage, nullptr));
  if (is_memory_limit_lowered() && world().memory().refusals != 0)
    recording().refuse_memory(tick());
  tick_unfinished_ = false;
  check_tick();
  was_edited_ = false;
  if (!cursor_.at_keyframe()) return report;
  if (!recording().header().scenario.empty()) {
    // A load would take the report with it.
    last_report_ = report;
    take_keyframe();
    return last_report_;
  }
  constexpr std::size_t most_other_saves = 256;
  if (seeks_often_ && !other_saves_.empty()) other_saves_[tick()] = match_.save();
  if (other_saves_.size() > most_other_saves) other_saves_.erase(std::next(other_saves_.begin()));
  return report;
}

void Playback::take_keyframe() {
  was_edited_ = true;
  load_within_limit([&] {
    if (other_saves_.empty()) return match_.load(cursor_.keyframe());
    carry_over(cursor_.keyframe(), match_);
  });
}

const Report& Playback::step_fatal_tick() {
  maps_->tick = tick();
  tick_unfinished_ = true;
  was_edited_ = false;
  bool& replays = match_.sandbox().services.replays;
  const bool replayed = std::exchange(replays, false);
  try {
    const Report& report = match_.step(recording().outline().fatal_commands);
    replays = replayed;
    return report;
  } catch (...) {
    replays = replayed;
    throw;
  }
}

void Playback::seek(Tick tick, const Progress& progress) {
  const Outline& outline = recording().outline();
  const Tick target = std::clamp(tick, outline.first_tick, outline.last_tick);
  Cursor nearest(recording(), other_saves_.empty()
                                  ? target
                                  : std::prev(other_saves_.upper_bound(target))->first);
  if (tick_unfinished_ || target < this->tick() || nearest.tick() > this->tick())
    start_from(std::move(nearest));
  while (this->tick() < target) {
    step();
    if (progress) progress(this->tick());
  }
}

bool Playback::is_memory_limit_lowered() const {
  return recording().most_memory_bytes() < match_.setup().memory_bytes;
}

void Playback::load_within_limit(const std::function<void()>& load) const try {
  load();
} catch (const Error& error) {
  if (is_memory_limit_lowered() && std::string_view(error.what()).ends_with("MiB of memory"))
    recording().refuse_memory(tick());
  fail(recording().source().name, ": tick ", tick().count, ": ", error.what());
}

void Playback::start_from(Cursor cursor) {
  cursor_ = std::move(cursor);
  tick_unfinished_ = true;
  load_within_limit(
      [&] { match_.load(other_saves_.empty() ? cursor_.keyframe() : other_saves_.at(tick())); });
  first_difference_.reset();
  tick_unfinished_ = false;
  check_tick();
}

void Playback::check_tick() {
  if (!first_difference_ && !cursor_.has_checksum(world().checksum())) first_difference_ = tick();
}

}  // namespace sametick::replay
