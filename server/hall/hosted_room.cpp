#include "server/hall/hosted_room.hpp"

#include <fmt/format.h>

#include <bit>

#include "server/hall/denial.hpp"
#include "server/hall/saved_rooms.hpp"
#include "server/host/script_host.hpp"
#include "sim/text/message.hpp"
#include "sim/text/suggest.hpp"
#include "sim/text/utf8.hpp"

namespace sametick::server {
namespace {

using State = RoomStatus::State;

/// A room that is behind runs frames for this long, and then gives way and gets fresh input.
constexpr net::Duration time_slice = std::chrono::milliseconds(5);
constexpr net::Duration edit_check_interval = std::chrono::milliseconds(200);
constexpr net::Duration chores_interval = std::chrono::milliseconds(750);
constexpr net::Duration overload_memory = std::chrono::seconds(10);

MatchHost logging_host(const Functions& functions, const Log& log) {
  const auto printed = std::make_shared<ThrottledLog>(log, net::Rate::per_second(20, 200));
  return {.functions = functions,
          .print =
              [printed](const std::string& line) {
                printed->write(std::chrono::steady_clock::now(), LogLevel::info, line);
              },
          .cpu_time_ms = thread_cpu_time_ms};
}

}  // namespace

std::string_view name_of(RoomStatus::State state) {
  constexpr std::array names{"loading", "running", "paused", "resting",
                             "failed",  "closing", "closed"};
  return names.at(static_cast<std::size_t>(state));
}

HostedRoom::HostedRoom(config::RoomPlan plan, Origin origin,
                       const config::Configuration& configuration, DiskWriter& disk, const Log& log)
    : plan_(std::move(plan)),
      origin_(origin),
      configuration_(configuration),
      disk_(disk),
      server_log_(log),
      log_(log.in_room(plan_.settings.name)),
      host_(logging_host(configuration.functions, log_)) {
  status_.listing = {.name = plan_.settings.name,
                     .max_players = plan_.game.max_players,
                     .needs_password = !plan_.settings.password.empty()};
}

// ---- A turn

net::Time HostedRoom::take_turn(const SendDatagram& send) {
  const State before = status_.state;
  const std::uint32_t people = status_.listing.players;
  const bool has_entrants = !mail_.entrants.empty();
  try {
    if (before == State::loading) open(origin_ != Origin::requested && !configuration_.fresh);
  } catch (const std::exception& error) {
    for (Errand& errand : mail_.errands) errand.failure = std::current_exception();
    give_up(error);
  }
  try {
    read_mail();
    if (room_) {
      watch_for_edits();
      run_frames(send);
      look_after();
      outcome_.released = room_->take_released();
    }
    update_status();
    if (room_ && (has_entrants || before == State::loading || people != status_.listing.players))
      outcome_.seated_ids = room_->seated_ids();
  } catch (const std::exception& error) {
    give_up(error);
    update_status();
  }
  mail_.datagrams.clear();
  mail_.entrants.clear();
  outcome_.errands = std::exchange(mail_.errands, {});

  const bool has_news = status_.state != before || !outcome_.refusals.empty() ||
                        !outcome_.errands.empty() || deadline() == net::never ||
                        (room_ && room_->resting());
  return has_news ? now_ : deadline();
}

void HostedRoom::read_mail() {
  Tally& tally = status_.tally;
  const auto expect = [&](net::ConnectionId id) {
    if (room_) room_->expect(id);
  };
  mail_.datagrams.for_each(
      expect, [&](net::Time arrival, net::ConnectionId id, const auto& datagram) {
        // One that came during the last turn counts as having come after it.
        now_ = std::max(now_, arrival);
        const std::optional<net::Drop> drop =
            room_ ? room_->handle_datagram(now_, id, datagram) : net::Drop::closed;
        if (drop) tally.drops.add(*drop);
      });
  read_clock();
  for (Errand& errand : mail_.errands) {
    try {
      errand.work(*this);
    } catch (const std::exception&) {
      if (!errand.failure) errand.failure = std::current_exception();
    }
  }
  for (Entrant& entrant : mail_.entrants) {
    const net::CloseReason failed{net::CloseCode::room_failed, "the server's log says why"};
    std::optional<net::CloseReason> refusal =
        room_ ? room_->admit(now_, entrant) : ending_.value_or(failed);
    if (refusal) outcome_.refusals.emplace_back(std::move(entrant), std::move(*refusal));
  }
}

void HostedRoom::run_frames(const SendDatagram& send) {
  Tally& tally = status_.tally;
  const SendDatagram counted_send = [&tally, &send](const net::Datagram& datagram) {
    ++tally.datagrams_sent;
    tally.bytes_sent += datagram.size;
    send(datagram);
  };
  read_clock();
  for (const net::Time slice_end = now_ + time_slice;
       now_ >= room_->deadline() && now_ < slice_end;) {
    const RoomStatistics before = room_->statistics();
    const net::Time start = now_;
    room_->advance(now_, counted_send);
    read_clock();

    const RoomStatistics& after = room_->statistics();
    if (after.ticks == before.ticks) continue;
    const double ticks_per_s = room_->match().world().rules().tick_rate * room_->timeline().speed;
    ++tally.ticks;
    if (net::seconds_in(now_ - start) * ticks_per_s > 1) ++tally.overruns;
    tally.tick_time.add(now_ - start);
    tally.lateness.add(after.lateness);
    tally.script_errors += after.script_faults - before.script_faults;
    tally.ticks_lost += after.ticks_lost - before.ticks_lost;
    if (after.ticks_lost != before.ticks_lost) report_overload();
    // With nobody there, no round is worth waiting for.
    if (keeper_ && !ending_) keeper_->adopt_change(now_, *room_, room_->resting());
  }
}

void HostedRoom::report_overload() {
  // A lapse or two may be the machine's hiccup.
  if (lapses_.take(now_)) return;
  overloaded_until_ = now_ + overload_memory;
  if (overload_notices_.take(now_))
    room_->announce("the server cannot keep up, so the game runs slower than it should");
}

void HostedRoom::watch_for_edits() {
  if (!reloader_ || ending_ || now_ < next_edit_check_at_) return;
  std::optional<Match> edited = reloader_->poll();
  read_clock();
  next_edit_check_at_ = now_ + edit_check_interval;
  if (!edited) return;
  if (keeper_) keeper_->finish(*room_);
  room_->replace_match(now_, std::move(*edited));
  room_->announce("the game was edited, and starts again");
  log_(LogLevel::info, "the game was edited, and starts again");
}

void HostedRoom::look_after() {
  const World& world = room_->match().world();
  const bool stands_still = room_->resting() || room_->timeline().paused || room_->finished();
  if (now_ >= next_chores_at_ || stands_still) {
    // The recorder counts time in ticks, which a room that is slow or stopped does not give it.
    const bool slow = (world.tick() - tick_at_chores_) * 3 < world.rules().tick_rate * 2;
    if (keeper_ && (slow || stands_still)) keeper_->flush();
    const std::uint64_t lost = room_->packets_lost();
    status_.tally.datagrams_lost += lost - std::exchange(packets_lost_, lost);
    tick_at_chores_ = world.tick();
    next_chores_at_ = now_ + chores_interval;
  }

  status_.listing = room_->listing();
  const shown::Room& listing = status_.listing;
  if (plan_.temporary) {
    const bool empty = listing.players + listing.spectators == 0;
    close_at_ = empty ? std::min(close_at_, now_ + configuration_.idle_limit) : net::never;
  }
  if (ending_) return;
  if (last_round_ && (room_->failed() || listing.players == 0 || round() != *last_round_)) {
    stop();
  } else if (plan_.temporary && room_->failed()) {
    close("it has failed");
  } else if (now_ >= close_at_) {
    close("nobody is there");
  }
}

void HostedRoom::update_status() {
  if (room_ && ending_ && room_->finished()) {
    room_.reset();
    keeper_.reset();
  }
  status_.recording = keeper_ && keeper_->is_recording();
  status_.recording_stopped =
      keeper_ && !status_.recording && !ending_ && room_ && !room_->failed();
  status_.change_pending = keeper_ && keeper_->change_is_pending();
  status_.overloaded = now_ < overloaded_until_ && room_ && !room_->resting();
  if (!room_ || room_->failed()) {
    status_.state = !ending_ ? State::failed : room_ ? State::closing : State::closed;
    status_.listing.players = status_.listing.bots = status_.listing.spectators = 0;
    status_.awake = status_.sleeping = status_.steps_owed = 0;
    return;
  }
  const World& world = room_->match().world();
  status_.state = ending_                    ? State::closing
                  : room_->timeline().paused ? State::paused
                  : room_->resting()         ? State::resting
                                             : State::running;
  status_.failure.clear();
  status_.seed = room_->match().setup().seed;
  status_.tick = world.tick();
  status_.tick_rate = world.rules().tick_rate;
  status_.speed = room_->timeline().speed;
  status_.steps_owed = room_->steps_owed();
  status_.awake = world.awake_count();
  status_.sleeping = world.count() - status_.awake;
}

net::Time HostedRoom::deadline() const {
  if (!room_) return net::never;
  if (ending_) return room_->deadline();
  return std::min({room_->deadline(), close_at_, reloader_ ? next_edit_check_at_ : net::never});
}

// ---- Beginnings and ends

GameChoice HostedRoom::choose_game() const {
  GameChoice game = plan_.game;
  if (!plan_.seed_given)
    game.seed = std::bit_cast<std::uint64_t>(net::Randomness::system().bytes<8>());
  return game;
}

void HostedRoom::open(bool resumes) {
  const GameChoice game = choose_game();
  if (plan_.watch) reloader_.emplace(game, host_, log_);
  Match match = start_match(game, host_);
  if (origin_ == Origin::requested) save_room(configuration_.data, plan_.own, log_);

  RoomObserver observer;
  if (configuration_.record) {
    keeper_.emplace(disk_, plan_.settings.name, host_);
    if (auto old =
            resumes && !plan_.watch ? keeper_->recover(game, plan_.seed_given) : std::nullopt)
      match = std::move(*old);
    observer = keeper_->observer();
  }
  observer.on_failure = [this, tell_keeper = observer.on_failure](const std::string& reason) {
    if (tell_keeper) tell_keeper(reason);
    status_.failure = printable(reason);
    ++status_.tally.failures;
  };
  log_(LogLevel::info, fmt::format("{} with seed {}, for {} players", game.folder.string(),
                                   match.setup().seed, match.setup().max_players));
  read_clock();
  room_ = std::make_unique<Room>(now_, std::move(match), plan_.settings, server_log_,
                                 std::move(observer));
  room_->set_draining(draining_);
  packets_lost_ = 0;
}

void HostedRoom::give_up(const std::exception& error) {
  room_.reset();
  keeper_.reset();
  status_.failure = printable(error.what());
  if (status_.state == State::loading && origin_ != Origin::saved) {
    // Whoever asked for the room is told why.
    ending_ = {net::CloseCode::room_failed, "its game does not load"};
    return;
  }
  ++status_.tally.failures;
  log_(LogLevel::error, "the room cannot go on: " + status_.failure);
  if (plan_.temporary) close("it has failed");
}

void HostedRoom::end(const net::CloseReason& reason) {
  if (ending_) return;
  ending_ = reason;
  if (!room_) return;
  room_->close(now_, reason);
  if (keeper_) keeper_->finish(*room_);
}

void HostedRoom::stop() { end({net::CloseCode::server_stopping}); }

void HostedRoom::close(const std::string& reason) {
  if (origin_ != Origin::configured) forget_room(configuration_.data, plan_.settings.name);
  log_(LogLevel::info, "closed: " + reason);
  end({net::CloseCode::room_closed, reason});
}

void HostedRoom::stop_after_round() {
  if (room_ && !room_->failed()) {
    last_round_ = round();
    room_->announce("the server stops when this round is over");
  } else {
    stop();
  }
}

// ---- What an operator asks for

Value HostedRoom::round() const {
  const World& world = room_->match().world();
  return world.get(world.match(), "round");
}

Room& HostedRoom::room() {
  if (ending_) throw Denial(Denial::Kind::conflict, "the room is closing");
  if (!room_ || room_->failed())
    throw Denial(Denial::Kind::conflict, "the room has failed, and needs a restart");
  return *room_;
}

void HostedRoom::change_map(const std::string& name) {
  const std::vector<std::string> known = room().match().map_names();
  if (std::find(known.begin(), known.end(), name) == known.end())
    fail("the game has no map ", quote(name), suggest(name, known));
  room_->operate({"change_map", {Value(name)}});
}

void HostedRoom::restart() {
  if (ending_) throw Denial(Denial::Kind::conflict, "the room is closing");
  if (!room_) {
    open(false);
    return;
  }
  Match match = start_match(choose_game(), host_);
  if (keeper_) keeper_->finish(*room_);
  read_clock();
  room_->replace_match(now_, std::move(match));
}

bool HostedRoom::adopt_change() {
  Room& running = room();
  return keeper_ && keeper_->adopt_change(now_, running, true);
}

void HostedRoom::evict(const std::set<std::string>& bans) {
  const auto is_banned = [&](const std::string& id, const std::optional<net::Address>& address) {
    return bans.contains(id) || (address && bans.contains(address->origin().ip_text()));
  };
  const net::CloseReason reason{net::CloseCode::banned};
  // These passed the front before the ban.
  for (Entrant& entrant : std::exchange(mail_.entrants, {})) {
    if (is_banned(entrant.identity.text(), entrant.address)) {
      outcome_.refusals.emplace_back(std::move(entrant), reason);
    } else {
      mail_.entrants.push_back(std::move(entrant));
    }
  }
  for (const Occupant& occupant : room().occupants()) {
    if (is_banned(occupant.id, occupant.address))
      room_->kick(net::Identity::from_text(occupant.id), reason);
  }
}

void HostedRoom::set_draining(bool draining) {
  draining_ = draining;
  if (room_) room_->set_draining(draining);
}

}  // namespace sametick::server
