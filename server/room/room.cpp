#include "server/room/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "sim/text/suggest.hpp"
#include "sim/text/utf8.hpp"

namespace sametick::server {
namespace {

using net::CloseCode;

/// A player who has been silent for so long stops, instead of walking on until the timeout.
constexpr net::Duration input_patience = std::chrono::milliseconds(1500);
constexpr int hidden_state_interval_s = 5;

List fitted_arguments(const Rules& rules, const replication::Chosen& chosen) {
  std::vector<std::string> known;
  for (const Choice& choice : rules.choices) {
    if (choice.name == chosen.choice) return conform(chosen.arguments, choice);
    known.push_back(choice.name.str());
  }
  throw Error(fmt::format("there is no choice {}{}", quote(chosen.choice.view()),
                          suggest(chosen.choice.view(), known)));
}

}  // namespace

Room::Room(net::Time now, Match match, const RoomSettings& settings, const Log& log,
           RoomObserver observer)
    : settings_(settings),
      log_(log.in_room(settings.name)),
      door_log_(log_, net::Rate::per_second(10, 100)),
      fault_log_(log_, net::Rate::per_minute(12, 20)),
      overload_log_(log_, net::Rate::per_minute(6, 1)),
      observer_(std::move(observer)),
      match_(std::make_unique<Match>(std::move(match))),
      gathering_(settings.name, match_->world(), match_->presentation(), settings.gathering, log_),
      guesses_(settings.guesses) {
  begin_match(now);
}

// ---- The tick

void Room::advance(net::Time now, const SendDatagram& send) {
  if (now < deadline()) return;
  last_frame_at_ = now;
  if (std::exchange(waking_, false)) {
    paced_from_ = now;
    paced_ticks_ = -1;
  }
  if (!ending_) {
    gather_commands(now);
    // A paused or slowed room has frames with no tick, which keep its clients served.
    if (timeline_.paused ? steps_owed_ > 0 : now >= due_at(paced_ticks_ + 1)) tick(now);
  }
  if (ending_) {
    gathering_.take_departures();
    gathering_.send_due(now, send);
    return;
  }
  gathering_.send_frame(now, send);
  resting_ = settings_.rests_when_empty && gathering_.empty() && seats_.people() == 0 &&
             steps_owed_ == 0 && (commands_.empty() || timeline_.paused);
}

void Room::gather_commands(net::Time now) {
  // A player may join, choose and leave between two ticks, and the commands keep that order.
  seats_.take_commands(commands_);
  gather_choices(now);
  see_off_departures(now);
  seats_.keep_bots(settings_.bots);
  seats_.take_commands(commands_);
}

void Room::tick(net::Time now) {
  keep_pace(now);
  gather_inputs(now);

  const Report* report = nullptr;
  try {
    report = &match_->step(commands_);
  } catch (const std::exception& error) {
    fail(now, error.what());
    return;
  }
  ++statistics_.ticks;
  if (observer_.on_step) observer_.on_step(*match_, commands_, *report);
  report_problems(now, *report);
  check_joins();
  commands_.clear();
  gathering_.broadcast().update(*report);
}

void Room::see_off_departures(net::Time now) {
  for (const auto& [id, name, player, ending] : gathering_.take_departures()) {
    Seats::Seat* seat = player ? seats_.at(*player) : nullptr;
    const bool seated = seat != nullptr && seat->connection == id;
    const bool left = ending.by_peer && ending.reason.code == CloseCode::left;
    if (seated && left) {
      seats_.remove(*player);
    } else if (seated) {
      seat->connection.reset();
      seat->kept_until = now + settings_.grace;
    }
    const Gathering::Guest& guest = *gathering_.find(id);
    packets_lost_by_departed_ += guest.connection.statistics().packets_lost;
    door_log_.write(now, LogLevel::info,
                    left ? fmt::format("{} left", name)
                         : fmt::format("{} is gone: {}", name, net::describe(ending.reason)),
                    {name, guest.identity.text()});
  }
  for (const std::string& name : seats_.remove_absent(now))
    door_log_.write(now, LogLevel::info, fmt::format("{} did not come back, and left", name),
                    {name});
}

void Room::gather_choices(net::Time now) {
  for (const Gathering::Request& request : gathering_.take_requests()) {
    Gathering::Guest* guest = gathering_.find(request.from);
    const auto* chosen = std::get_if<replication::Chosen>(&request.message);
    if (guest == nullptr || chosen == nullptr) continue;
    try {
      if (!guest->player) throw Error("a spectator makes no choices");
      if (backlogged()) throw Error("the game is paused, and too many choices wait");
      const Seats::Seat* seat = seats_.at(*guest->player);
      if (seat == nullptr || seat->identity != guest->identity.text()) continue;
      commands_.emplace_back(Choose{*guest->player, chosen->choice,
                                    fitted_arguments(match_->world().rules(), *chosen)});
    } catch (const Error& error) {
      Gathering::tell(now, *guest, error.what());
    }
  }
  std::move(operations_.begin(), operations_.end(), std::back_inserter(commands_));
  operations_.clear();
}

void Room::gather_inputs(net::Time now) {
  const Tick next = match_->world().tick() + 1;
  seats_.for_each([&](PlayerNumber number, Seats::Seat& seat) {
    if (seat.bot) return;
    Input input;
    if (Gathering::Guest* guest = seat.connection ? gathering_.find(*seat.connection) : nullptr) {
      input = guest->viewer.take_input(next);
      if (now - guest->connection.last_received_at() > input_patience) input = {.taps = input.taps};
    }
    if (input == seat.input) return;
    commands_.emplace_back(SetInput{number, input});
    seat.input = input;
    seat.input.taps = 0;
  });
}

void Room::check_joins() {
  for (const Command& command : commands_) {
    const Join* join = std::get_if<Join>(&command);
    const Seats::Seat* seat = join != nullptr ? seats_.at(join->player) : nullptr;
    if (seat == nullptr || seat->bot || match_->world().seat(join->player)) continue;
    if (Gathering::Guest* guest = seat->connection ? gathering_.find(*seat->connection) : nullptr)
      guest->connection.close({CloseCode::full, "its world has no place for another player"});
    seats_.remove(join->player);
  }
}

void Room::report_problems(net::Time now, const Report& report) {
  statistics_.script_faults += report.faults.size();
  for (const Fault& fault : report.faults)
    fault_log_.write(now, LogLevel::error, printable(describe(fault, report.tick)));

  const std::int64_t interval = hidden_state_interval_s * match_->world().rules().tick_rate;
  if (hidden_state_found_ || report.tick.count % interval != 0) return;
  if (const std::optional<std::string> finding = match_->find_hidden_state()) {
    hidden_state_found_ = true;
    log_(LogLevel::warning, printable(*finding) + "; a recording of this match may not verify");
    if (observer_.on_hidden_state) observer_.on_hidden_state(*finding);
  }
}

// ---- The pace

void Room::keep_pace(net::Time now) {
  if (timeline_.paused) {
    --steps_owed_;
    statistics_.lateness = {};
    return;
  }
  statistics_.lateness = now - due_at(++paced_ticks_);
  if (statistics_.lateness <= settings_.max_catch_up) return;
  const double seconds = net::seconds_in(statistics_.lateness);
  statistics_.ticks_lost +=
      static_cast<std::uint64_t>(seconds * match_->world().rules().tick_rate * timeline_.speed);
  overload_log_.write(now, LogLevel::warning,
                      fmt::format("fell {:.2f} s behind, and goes on from here", seconds));
  paced_from_ += statistics_.lateness;
}

net::Time Room::due_at(std::int64_t ticks) const {
  const int rate = match_->world().rules().tick_rate;
  constexpr net::Duration second = std::chrono::seconds(1);
  const net::Duration game_time = ticks / rate * second + ticks % rate * second / rate;
  if (timeline_.speed == 1) return paced_from_ + game_time;
  return paced_from_ + net::from_seconds(net::seconds_in(game_time) / timeline_.speed);
}

net::Time Room::deadline() const {
  if (finished() || resting()) return net::never;
  if (waking_ || (steps_owed_ > 0 && !ending_)) return last_frame_at_;
  const net::Time next_frame =
      last_frame_at_ + net::Duration(std::chrono::seconds(1)) / match_->world().rules().tick_rate;
  if (ending_ || timeline_.paused) return next_frame;
  const net::Time next_tick = due_at(paced_ticks_ + 1);
  return timeline_.speed < 1 ? std::min(next_tick, next_frame) : next_tick;
}

void Room::wake() {
  if (std::exchange(resting_, false)) waking_ = true;
}

void Room::set_paused(bool paused) {
  steps_owed_ = 0;
  if (std::exchange(timeline_.paused, paused) == paused) return;
  gathering_.broadcast().set_timeline(timeline_);
  wake();
  waking_ = true;
}

void Room::step(std::uint32_t ticks) {
  const std::uint32_t owed = steps_owed_;
  set_paused(true);
  steps_owed_ = owed + std::min(ticks, std::numeric_limits<std::uint32_t>::max() - owed);
  wake();
}

void Room::set_speed(double speed) {
  if (std::exchange(timeline_.speed, speed) == speed) return;
  gathering_.broadcast().set_timeline(timeline_);
  waking_ = true;
}

std::optional<net::Drop> Room::handle_datagram(net::Time now, net::ConnectionId id,
                                               const net::Datagram& datagram) {
  const double ticks_per_s =
      timeline_.paused ? 0 : match_->world().rules().tick_rate * timeline_.speed;
  const double since_tick = net::seconds_in(now - due_at(paced_ticks_)) * ticks_per_s;
  return gathering_.handle_datagram(now, id, datagram, since_tick);
}

// ---- The door

std::optional<net::CloseReason> Room::admit(net::Time now, Entrant& entrant) {
  std::optional<net::CloseReason> refusal = check_entrant(now, entrant);
  if (!refusal) refusal = seat_entrant(now, entrant);
  if (refusal) {
    door_log_.write(now, LogLevel::info,
                    fmt::format("refused {} from {}: {}", entrant.request.name,
                                entrant.address.text(), net::describe(*refusal)),
                    {entrant.request.name, entrant.identity.text()});
  }
  return refusal;
}

std::optional<net::CloseReason> Room::check_entrant(net::Time now, const Entrant& entrant) {
  if (ending_) return ending_;
  if (settings_.password.empty()) return std::nullopt;
  const std::string& given = entrant.request.password;
  if (given.empty()) return {{CloseCode::wrong_password, "this room needs one"}};
  const net::Address origin = entrant.address.origin();
  if (!guesses_.allows(now, origin))
    return {{CloseCode::too_many_guesses, "try again in a minute"}};
  if (net::secrets_equal(given, settings_.password)) return std::nullopt;
  guesses_.take(now, origin);
  return {{CloseCode::wrong_password}};
}

std::optional<net::CloseReason> Room::seat_entrant(net::Time now, Entrant& entrant) {
  const std::string identity = entrant.identity.text();
  std::string name = entrant.request.name;
  std::optional<PlayerNumber> number =
      entrant.request.spectate ? std::nullopt : seats_.find(identity, name);
  const char* verb = number ? "is back" : entrant.request.spectate ? "is watching" : "joined";
  if (draining_ && !number) return {{CloseCode::draining}};
  if (backlogged() && !number) return {{CloseCode::full, "it is paused, and too many joins wait"}};

  if (entrant.request.spectate) {
    if (settings_.max_spectators == 0) return {{CloseCode::spectators_off}};
    if (gathering_.spectators() >= settings_.max_spectators)
      return {{CloseCode::full, fmt::format("it takes {} spectators", settings_.max_spectators)}};
  } else {
    if (!number) number = seats_.add_person(identity, name);
    if (!number)
      return {{CloseCode::full, fmt::format("it takes {} players", match_->setup().max_players)}};
    Seats::Seat& seat = *seats_.at(*number);
    if (Gathering::Guest* old = seat.connection ? gathering_.find(*seat.connection) : nullptr)
      old->connection.close({CloseCode::replaced});
    seat.connection = entrant.connection.id();
    seat.kept_until = net::never;
    name = seat.name;
  }
  door_log_.write(
      now, LogLevel::info,
      fmt::format("{} {}, from {} with id {}", name, verb, entrant.address.text(), identity),
      {name, identity});
  gathering_.admit(entrant, std::move(name), number);
  wake();
  return std::nullopt;
}

// ---- What an operator does and sees

void Room::operate(Operate command) {
  operations_.push_back(std::move(command));
  wake();
}

void Room::kick(const net::Identity& identity, const net::CloseReason& reason) {
  gathering_.for_each([&](Gathering::Guest& guest) {
    if (guest.identity == identity) guest.connection.close(reason);
  });
  const std::string text = identity.text();
  seats_.for_each([&](PlayerNumber number, const Seats::Seat& seat) {
    if (seat.identity == text) seats_.remove(number);
  });
}

std::vector<Occupant> Room::occupants() {
  std::vector<Occupant> all;
  const auto add_connected = [&](Occupant::Role role, const Gathering::Guest& guest) {
    all.push_back({role, guest.name, guest.identity.text(), guest.player,
                   guest.connection.path().remote, guest.connection.statistics()});
  };
  seats_.for_each([&](PlayerNumber number, const Seats::Seat& seat) {
    if (const auto* guest = seat.connection ? gathering_.find(*seat.connection) : nullptr) {
      add_connected(Occupant::Role::player, *guest);
    } else {
      all.push_back({seat.bot ? Occupant::Role::bot : Occupant::Role::away, seat.name,
                     seat.identity, number});
    }
  });
  gathering_.for_each([&](const Gathering::Guest& guest) {
    if (!guest.player && !guest.connection.ending())
      add_connected(Occupant::Role::spectator, guest);
  });
  return all;
}

std::vector<std::string> Room::seated_ids() {
  std::vector<std::string> ids;
  seats_.for_each([&](PlayerNumber /*number*/, const Seats::Seat& seat) {
    if (!seat.bot) ids.push_back(seat.identity);
  });
  std::sort(ids.begin(), ids.end());
  return ids;
}

std::uint64_t Room::packets_lost() {
  std::uint64_t lost = packets_lost_by_departed_;
  gathering_.for_each(
      [&](const Gathering::Guest& guest) { lost += guest.connection.statistics().packets_lost; });
  return lost;
}

shown::Room Room::listing() const {
  const World& world = match_->world();
  const auto count = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  return {.name = settings_.name,
          .game = match_->presentation().title,
          .map = shown::display(world.get(world.match(), "map")),
          .players = count(seats_.people()),
          .bots = count(seats_.bots()),
          .spectators = count(gathering_.spectators()),
          .max_players = match_->setup().max_players,
          .needs_password = !settings_.password.empty()};
}

// ---- Beginnings and ends

void Room::begin_match(net::Time now) {
  seats_.adopt(match_->world(), match_->setup().max_players, now + settings_.grace);
  gathering_.for_each([&](Gathering::Guest& guest) {
    if (guest.player && seats_.at(*guest.player) == nullptr)
      guest.connection.close({CloseCode::full, "the new match has fewer seats"});
  });
  paced_from_ = last_frame_at_ = now;
  paced_ticks_ = 0;
  resting_ = false;
  hidden_state_found_ = false;
  if (observer_.on_match) observer_.on_match(*match_);
}

void Room::replace_match(net::Time now, Match match) {
  if (failed()) ending_.reset();
  const std::unique_ptr<Match> old =
      std::exchange(match_, std::make_unique<Match>(std::move(match)));
  gathering_.broadcast().restart(match_->world(), match_->presentation());
  gathering_.take_requests();
  operations_.clear();
  commands_.clear();
  begin_match(now);
}

void Room::close(net::Time /*now*/, const net::CloseReason& reason) {
  if (!ending_) ending_ = reason;
  gathering_.close_all(reason);
}

void Room::fail(net::Time now, const std::string& reason) {
  log_(LogLevel::error, "the match cannot go on: " + printable(reason));
  close(now, {CloseCode::room_failed, "its game failed, and the server's log says how"});
  seats_.for_each([&](PlayerNumber /*number*/, Seats::Seat& seat) {
    if (std::exchange(seat.connection, std::nullopt)) seat.kept_until = now + settings_.grace;
  });
  if (observer_.on_failure) observer_.on_failure(reason);
}

}  // namespace sametick::server
