#include "server/scheduler/live_room.hpp"

#include <atomic>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "server/scheduler/request_error.hpp"

namespace sametick::server {
namespace {

using State = RoomStatus::State;

/// A room that is behind runs frames for this long, and then gives way and gets fresh input.
constexpr net::Duration time_slice = std::chrono::milliseconds(5);
/// This is under the second of play that a crash may lose.
constexpr net::Duration flush_check_interval = std::chrono::milliseconds(750);
/// A room is reported as overloaded for this long after it last gave up time.
constexpr net::Duration overload_memory = std::chrono::seconds(10);

MatchHost logging_host(const RoomEnvironment& environment, const Log& log) {
  const auto printed = std::make_shared<ThrottledLog>(log, net::Rate::per_second(20, 200));
  return {.functions = environment.configuration.functions,
          .print =
              [printed, &environment](const std::string& line) {
                printed->write(environment.clock(), LogLevel::info, line);
              },
          .cpu_time_ms = environment.cpu_time_ms};
}

}  // namespace

std::function<void(ScheduledRoom&)> on_live_room(std::function<void(LiveRoom&)> work) {
  return [work = std::move(work)](ScheduledRoom& room) {
    auto* live = dynamic_cast<LiveRoom*>(&room);
    if (live == nullptr)
      throw RequestError(RequestError::Kind::conflict, "the room plays a recording");
    work(*live);
  };
}

LiveRoom::LiveRoom(config::RoomPlan plan, Origin origin, const RoomEnvironment& environment)
    : plan_(std::move(plan)),
      origin_(origin),
      environment_(environment),
      log_(environment.log.in_room(plan_.settings.name)),
      host_(logging_host(environment, log_)) {
  status_.listing = {.name = plan_.settings.name,
                     .max_players = plan_.game.max_players,
                     .needs_password = !plan_.settings.password.empty()};
  status_.watched = plan_.watch;
}

// ---- A turn

void LiveRoom::take_turn(Turn& turn, const Worker& worker) {
  const CrashNote::Scope blame(crash_note_);
  const Worker own = accounted(worker);
  try {
    if (status_.state == State::loading) open();
  } catch (const std::exception& error) {
    for (RoomTask& task : turn.inbox.tasks) task.failure = std::current_exception();
    give_up(error, turn, own.send);
  }
  try {
    read_inbox(turn, own);
    if (room_) {
      watch_for_edits();
      run_frames(own);
      flush_and_count();
      if (persistence_ && !ending_) next_disk_check_at_ = persistence_->watch_disk(now_, *room_);
      status_.listing = room_->listing();
      close_if_done();
      turn.released = room_->take_released();
    }
    update_status();
    if (room_ && !room_->failed()) {
      turn.seat_holders = room_->take_seat_holders();
    } else {
      turn.seat_holders.emplace();
    }
  } catch (const std::exception& error) {
    give_up(error, turn, own.send);
    update_status();
  }
}

Worker LiveRoom::accounted(const Worker& worker) {
  Worker own{[this, &worker](const net::Datagram& datagram) {
    ++status_.counters.datagrams_sent;
    status_.counters.bytes_sent += datagram.size;
    worker.send(datagram);
  }};
  if (!worker.share) return own;
  own.share = [this, &worker](const SharedWork& work) {
    std::atomic<std::uint64_t> all_datagrams = 0;
    std::atomic<std::uint64_t> all_bytes = 0;
    const auto run = [&](std::size_t piece, std::size_t lane, const net::SendDatagram& send) {
      const CrashNote::Scope blame(crash_note_);
      std::uint64_t datagrams = 0;
      std::uint64_t bytes = 0;
      work.run(piece, lane, [&](const net::Datagram& datagram) {
        ++datagrams;
        bytes += datagram.size;
        send(datagram);
      });
      all_datagrams += datagrams;
      all_bytes += bytes;
    };
    worker.share({work.pieces, run});
    status_.counters.datagrams_sent += all_datagrams;
    status_.counters.bytes_sent += all_bytes;
  };
  return own;
}

void LiveRoom::read_inbox(Turn& turn, const Worker& worker) {
  net::DropCounts& drops = status_.counters.drops;
  if (room_) {
    // A datagram that came during the last turn counts as having come after it.
    room_->receive(turn.inbox.datagrams, now_, worker, drops);
  } else {
    for (std::size_t left = turn.inbox.datagrams.entries().size(); left > 0; --left)
      drops.add(net::Drop::closed);
  }
  read_clock();
  run_tasks(turn.inbox.tasks);
  for (JoiningClient& joining : turn.inbox.joins) {
    if (std::optional<net::CloseReason> refusal = admit(joining))
      turn.refusals.emplace_back(std::move(joining), std::move(*refusal));
  }
}

std::optional<net::CloseReason> LiveRoom::admit(JoiningClient& joining) {
  // The client may have passed the router just before it was banned.
  if (is_banned(bans_, joining.identity.text(), joining.address)) return {{net::CloseCode::banned}};
  if (room_) return room_->admit(now_, joining);
  return ending_.value_or(
      net::CloseReason{net::CloseCode::room_failed, "the server's log says why"});
}

void LiveRoom::run_frames(const Worker& worker) {
  Counters& counters = status_.counters;
  read_clock();
  for (const net::Time slice_end = now_ + time_slice;
       now_ >= room_->deadline() && now_ < slice_end;) {
    const RoomStatistics before = room_->statistics();
    const net::Time start = now_;
    room_->advance(now_, worker);
    read_clock();

    const RoomStatistics& after = room_->statistics();
    if (after.ticks == before.ticks) continue;
    const double ticks_per_s = room_->pacer().ticks_per_s();
    ++counters.ticks;
    if (net::seconds_in(now_ - start) * ticks_per_s > 1) ++counters.overruns;
    counters.tick_time.add(now_ - start);
    counters.lateness.add(after.lateness);
    if (recent_ticks_.size() == most_recent_ticks) recent_ticks_.pop();
    recent_ticks_.push({room_->match().world().tick(), now_ - start, after.lateness});
    counters.script_errors += after.script_faults - before.script_faults;
    counters.ticks_lost += after.ticks_lost - before.ticks_lost;
    if (after.ticks_lost != before.ticks_lost) report_overload();
    adopt_if_due();
  }
  adopt_if_due();
}

void LiveRoom::report_overload() {
  // A lapse or two may be a stall of the whole machine, and not an overload.
  if (tolerated_lapses_.take(now_)) return;
  overloaded_until_ = now_ + overload_memory;
  if (overload_notices_.take(now_))
    room_->announce("the server cannot keep up, so the game runs slower than it should");
}

void LiveRoom::flush_and_count() {
  const World& world = room_->match().world();
  const bool stands_still = is_resting() || room_->pacer().stands_still() || room_->finished();
  if (persistence_) persistence_->note_pace({room_->pacer().paused(), room_->pacer().speed()});
  if (room_->take_flush_wish() && persistence_) persistence_->flush(*room_, false);
  if (now_ < next_flush_check_at_ && !stands_still) return;
  // The recorder counts time in ticks, so a room that is slow or stopped must flush it by the
  // clock.
  const bool slow = (world.tick() - tick_at_flush_check_) * 3 < world.rules().tick_rate * 2;
  if (persistence_ && (slow || stands_still))
    persistence_->flush(*room_, stands_still && room_->pacer().steps_owed() == 0);
  const std::uint64_t lost = room_->packets_lost();
  status_.counters.datagrams_lost += lost - std::exchange(packets_lost_, lost);
  tick_at_flush_check_ = world.tick();
  next_flush_check_at_ = now_ + flush_check_interval;
}

void LiveRoom::close_if_done() {
  const shown::Room& listing = status_.listing;
  if (plan_.temporary) {
    const bool empty = listing.players + listing.spectators == 0;
    close_at_ =
        empty ? std::min(close_at_, now_ + environment_.configuration.idle_limit) : net::never;
  }
  if (ending_) return;
  if (last_round_ && (room_->failed() || room_->halted() || listing.players == 0 ||
                      round_state(room_->match().world()).number != *last_round_)) {
    stop();
  } else if (plan_.temporary && room_->failed()) {
    close("it has failed");
  } else if (now_ >= close_at_) {
    close("nobody is there");
  }
}

void LiveRoom::update_status() {
  if (room_ && ending_ && room_->finished()) {
    room_.reset();
    persistence_.reset();
  }
  status_.recording = persistence_ && persistence_->is_recording();
  status_.recording_stopped = persistence_ && !status_.recording && !ending_ && room_ &&
                              !room_->failed() && !room_->halted();
  status_.idle = room_ && is_resting();
  status_.overloaded = now_ < overloaded_until_ && room_ && !status_.idle;
  if (!room_ || room_->failed()) {
    status_.state = !ending_ ? State::failed : room_ ? State::closing : State::closed;
    status_.listing.players = status_.listing.bots = status_.listing.spectators = 0;
    status_.awake = status_.sleeping = status_.steps_owed = 0;
    return;
  }
  const World& world = room_->match().world();
  status_.state = ending_                   ? State::closing
                  : room_->halted()         ? State::halted
                  : room_->pacer().held()   ? State::waiting
                  : room_->pacer().paused() ? State::paused
                  : is_resting()            ? State::resting
                                            : State::running;
  status_.failure = room_->halted().value_or("");
  status_.seed = room_->match().setup().seed;
  status_.tick = world.tick();
  status_.tick_rate = world.rules().tick_rate;
  status_.speed = room_->pacer().speed();
  status_.steps_owed = room_->pacer().steps_owed();
  status_.awake = world.awake_count();
  status_.sleeping = world.count() - status_.awake;
}

net::Time LiveRoom::deadline() const {
  if (!room_) return net::never;
  if (ending_) return room_->deadline();
  return std::min({room_->deadline(), close_at_, next_disk_check_at_,
                   reloader_ ? next_edit_check_at_ : net::never});
}

// ---- Closing

void LiveRoom::give_up(const std::exception& error, Turn& turn, const net::SendDatagram& send) {
  if (room_) room_->abandon(now_, {net::CloseCode::room_failed, "the server's log says why"}, send);
  turn.releases_all = true;
  turn.seat_holders.emplace();
  room_.reset();
  persistence_.reset();
  status_.failure = printable(error.what());
  if (status_.state == State::loading && origin_ != Origin::saved) {
    // Whoever asked for the room is told why.
    ending_ = {net::CloseCode::room_failed, "its game does not load"};
    return;
  }
  ++status_.counters.failures;
  log_(LogLevel::error, "the room cannot go on: " + status_.failure);
  if (plan_.temporary) close("it has failed");
}

void LiveRoom::end(const net::CloseReason& reason) {
  if (ending_) return;
  ending_ = reason;
  if (!room_) return;
  room_->close(reason);
  if (persistence_) persistence_->finish(*room_);
}

void LiveRoom::stop() { end({net::CloseCode::server_stopping}); }

void LiveRoom::close(const std::string& reason) {
  if (origin_ != Origin::configured) environment_.storage.forget_room(plan_.settings.name);
  log_(LogLevel::info, "closed: " + reason);
  end({net::CloseCode::room_closed, reason});
}

void LiveRoom::stop_after_round() {
  if (room_ && !room_->failed()) {
    last_round_ = round_state(room_->match().world()).number;
    room_->announce("the server stops when this round is over");
  } else {
    stop();
  }
}

// ---- What an operator asks for

Room& LiveRoom::room() {
  if (ending_) throw RequestError(RequestError::Kind::conflict, "the room is closing");
  if (!room_ || room_->failed())
    throw RequestError(RequestError::Kind::conflict, "the room has failed, and needs a restart");
  return *room_;
}

Room& LiveRoom::runnable_room() {
  if (room().halted()) {
    throw RequestError(RequestError::Kind::conflict,
                       "the room has halted; mend its scripts, and have it `adopt` them");
  }
  return *room_;
}

void LiveRoom::change_map(const std::string& name) {
  const std::vector<std::string> known = room().match().map_names();
  if (std::find(known.begin(), known.end(), name) == known.end())
    fail("the game has no map ", quote(name), suggest(name, known));
  room_->operate(change_map_command(name));
}

void LiveRoom::set_bans(Bans bans) {
  bans_ = std::move(bans);
  for (const Occupant& occupant : room().occupants()) {
    if (is_banned(bans_, occupant.id, occupant.address))
      room_->kick(net::Identity::from_text(occupant.id), {net::CloseCode::banned});
  }
}

void LiveRoom::set_draining(bool draining) {
  draining_ = draining;
  if (room_) room_->set_draining(draining);
}

}  // namespace sametick::server
