#include "server/commands/replay_serve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/cli/exit_status.hpp"
#include "base/files/output_file.hpp"
#include "base/log/console_log.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/entity_argument.hpp"
#include "server/commands/match_file.hpp"
#include "server/commands/replay_input.hpp"
#include "server/commands/server_process.hpp"
#include "server/replay/branch_room.hpp"
#include "server/replay/replay_room.hpp"
#include "server/scheduler/socket_service.hpp"
#include "server/scheduler/worker_pool.hpp"
#include "sim/replay/branch.hpp"
#include "sim/replay/verify.hpp"

namespace sametick {
namespace {

/// Opens the showing where the edited game parts from the recording, at the entity that differs.
void open_at_divergence(server::Showing& showing, const replay::Recording& recording,
                        const replay::PlaybackOptions& edited) {
  const replay::Verdict verdict = replay::verify(recording, {.playback = edited});
  if (verdict.ok()) {
    showing.notices.emplace_back("The game plays this recording as it was recorded.");
    return;
  }
  const replay::Divergence& divergence = *verdict.divergence;
  const std::string text = to_string(divergence);
  showing.notices.push_back(text.substr(0, text.find('\n')));
  if (divergence.differences.empty()) {
    // The edited game cannot run this tick.
    showing.last = std::clamp(divergence.tick + -1, showing.first, showing.last);
    showing.notices.push_back(divergence.remarks.front());
  }
  showing.opens_at = showing.opens_at.value_or(divergence.tick);
  const auto of_entity = std::ranges::find_if(divergence.differences, [](const Difference& each) {
    return static_cast<bool>(each.entity);
  });
  if (of_entity != divergence.differences.end()) showing.inspected = of_entity->entity;
}

std::unique_ptr<server::ScheduledRoom> make_replay_room(const ReplayServeOptions& options,
                                                        const RecordingPart& part, const Log& log) {
  replay::PlaybackOptions shown = playback_on(options.game, options.functions);
  server::Showing showing{part.first, part.last};
  if (options.at != TickRange::unset) showing.opens_at = {options.at};
  std::optional<replay::Playback> recorded;
  if (shown.game) {
    open_at_divergence(showing, part.recording, shown);
    recorded.emplace(part.recording, replay::PlaybackOptions{shown.host});
    shown.seeks_often = true;
  } else if (const std::optional<std::string>& failure = part.recording.outline().failure) {
    showing.notices.push_back("After the last tick the match halted: " + *failure);
  }
  replay::Playback playback(part.recording, shown);
  if (!options.entity.empty()) {
    playback.seek(std::min(showing.opens_at.value_or(std::max(part.first, Tick{1})), showing.last));
    EntityArgument entity(options.entity);
    entity.look_in(playback.world());
    showing.inspected = entity.require_seen(join_text("at tick ", playback.tick().count));
  }
  return std::make_unique<server::ReplayRoom>(net::EventLoop::now, std::move(playback),
                                              std::move(recorded), std::move(showing), log);
}

/// The match that a client plays on in, and its recording.
class Branch {
 public:
  Branch(const ReplayServeOptions& options, const RecordingPart& part, const Log& log)
      : tick_(options.at != TickRange::unset ? Tick{options.at} : part.last),
        match_(replay::branch_from(part.recording, tick_, logging(options, log))),
        player_(server::take_over_player(match_, options.player)) {
    if (options.record.empty()) return;
    if (std::error_code ignored; equivalent(options.file.path, options.record, ignored))
      fail(printable(options.record.string()), " is the recording itself; name another file");
    check_output(options.record, recording_output, replaces_if(options.force));
    file_.emplace(options.record, match_, 0);
  }

  std::unique_ptr<server::ScheduledRoom> make_room(const replay::Recording& recording,
                                                   const Log& log) {
    replay::Cursor others(recording, tick_);
    others.advance_to(tick_);
    const auto step = [this](std::span<const Command> commands) -> const Report& {
      return file_ ? file_->step(commands) : match_.step(commands);
    };
    return std::make_unique<server::BranchRoom>(net::EventLoop::now, match_, step,
                                                std::move(others), player_, log);
  }

  void finish() {
    if (file_) file_->finish();
  }

 private:
  static replay::PlaybackOptions logging(const ReplayServeOptions& options, const Log& log) {
    replay::PlaybackOptions playback = playback_on(options.game, options.functions);
    playback.host.print = [log](const std::string& line) { log(LogLevel::info, line); };
    return playback;
  }

  Tick tick_;
  Match match_;
  PlayerNumber player_;
  std::optional<MatchFile> file_;
};

}  // namespace

int run_replay_serve(const ReplayServeOptions& options) {
  using net::EventLoop;
  const ConsoleLog console(LogLevel::info);
  const Log& log = console.log();
  const net::Endpoint endpoint = net::Endpoint::parse(options.listen);
  const config::WebSettings web(options.web, endpoint.port);
  const RecordingPart part = open_part(options.file, options.range);
  if (options.at != TickRange::unset) require_tick(part.recording, {options.at});
  std::optional<Branch> branch;
  if (options.takes_over) branch.emplace(options, part, log);
  std::unique_ptr<server::ScheduledRoom> room =
      branch ? branch->make_room(part.recording, log) : make_replay_room(options, part, log);

  net::Randomness randomness = net::Randomness::system();
  const net::KeyPair keys = net::KeyPair::generate(randomness);
  EventLoop loop;
  server::SocketService* running = nullptr;
  const auto wake = [&] { loop.post([&] { running->wake(); }); };
  const server::SchedulerSettings settings{.stops_after_failures = 1};
  server::GamePort port(endpoint, web, settings.listener.max_connections_per_address, log, wake);
  server::RoomScheduler scheduler(settings, keys, std::move(randomness),
                                  std::make_unique<server::WorkerPool>(1, 1, port.sockets(), wake),
                                  log);
  scheduler.add_room(std::move(room), {});
  scheduler.mark_started();
  server::SocketService service(loop, port.sockets(), scheduler);
  running = &service;
  port.open_web();
  const server::StopRequests stop_requests(loop, options.exit_with_stdin,
                                           [&](const std::string& /*why*/) {
                                             scheduler.stop_within(EventLoop::now(), {});
                                             service.wake();
                                           });
  if (options.json) {
    server::print_ready_line(port, keys.public_key);
  } else {
    log(LogLevel::info, fmt::format("{} with: sametick play {}{} --server-key {}",
                                    branch ? "play" : "watch", port.udp().local_address().text(),
                                    branch ? "" : " --spectate", keys.public_key.text()));
    port.log_link(branch ? "play" : "watch");
  }
  loop.run();
  if (branch && !scheduler.failed()) branch->finish();
  return scheduler.failed() ? exit_status::failure : exit_status::success;
}

}  // namespace sametick
