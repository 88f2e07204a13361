#include "server/hall/room_keeper.hpp"

#include <utility>

#include "sim/text/message.hpp"

namespace sametick::server {

RoomKeeper::RoomKeeper(DiskWriter& disk, std::string room, MatchHost host)
    : disk_(disk), name_(std::move(room)), host_(std::move(host)), recording_(disk, name_) {}

std::optional<Match> RoomKeeper::recover(const GameChoice& game, bool seed_was_chosen) {
  if (!disk_.folder().present_file(name_)) return std::nullopt;
  RecoveryRequest request{name_, open_game(game), host_, seed_was_chosen};
  std::optional<RecoveredRoom> recovered = recover_room(disk_, request);
  if (!recovered) return std::nullopt;
  append_ = std::move(recovered->append);
  mark_ = std::move(recovered->mark);
  if (!recovered->pending_changes.empty()) pending_ = std::move(request.installed);
  const World& world = recovered->match.world();
  resumed_round_ = world.get(world.match(), "round");
  return std::move(recovered->match);
}

RoomObserver RoomKeeper::observer() {
  return {
      .on_match =
          [this](const Match& match) { recording_.start(match, std::exchange(append_, {})); },
      .on_step = [this](const Match& match, std::span<const Command> commands,
                        const Report& /*report*/) { recording_.record(match, commands); },
      .on_hidden_state =
          [this](const std::string& finding) { recording_.mark_unreliable(finding); },
      .on_failure = [this](const std::string& reason) { recording_.finish_after_failure(reason); }};
}

bool RoomKeeper::adopt_change(net::Time now, Room& room, bool forced) {
  if (!pending_ || room.failed()) return false;
  const World& world = room.match().world();
  // A change of map starts the next round with no pause between.
  const bool round_is_over = world.get(world.match(), "winner").is_set() ||
                             world.get(world.match(), "round") != resumed_round_;
  if (!round_is_over && !forced) return false;

  const OpenedGame installed = *std::exchange(pending_, std::nullopt);
  std::optional<Match> adopted;
  try {
    adopted = adopt_game(room.match(), installed, host_, [&](const std::string& cause) {
      disk_.log(Severity::warning, name_, "the installed game starts a new match, since " + cause);
    });
  } catch (const Error& error) {
    disk_.log(
        Severity::error, name_,
        join_text("the installed game does not load, so the old one goes on: ", error.what()));
    return false;
  }
  disk_.log(Severity::info, name_,
            join_text("adopted the installed game and settings at tick ", world.tick().count));
  finish(room);
  room.replace_match(now, std::move(*adopted));
  return true;
}

void RoomKeeper::finish(const Room& room) { recording_.finish(room.match()); }

RecordingLog recording_log(Log log) {
  return
      [log = std::move(log)](Severity severity, const std::string& room, const std::string& line) {
        log.in_room(room)(severity == Severity::error     ? LogLevel::error
                          : severity == Severity::warning ? LogLevel::warning
                                                          : LogLevel::info,
                          line);
      };
}

}  // namespace sametick::server
