#include "server/room/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "server/room/lag.hpp"

namespace sametick::server {
namespace {

using net::CloseCode;

/// A player who has been silent for so long stops, instead of walking on until the timeout.
constexpr net::Duration input_timeout = std::chrono::milliseconds(1500);
constexpr const char* halt_notice =
    "the game has halted with an error, and goes on once its host has mended it";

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
           RoomHooks hooks)
    : settings_(settings),
      log_(log.in_room(settings.name)),
      join_log_(log_, net::Rate::per_second(10, 100)),
      fault_log_(log_, net::Rate::per_minute(12, 20)),
      overload_log_(log_, net::Rate::per_minute(6, 1)),
      hooks_(std::move(hooks)),
      match_(std::make_unique<Match>(std::move(match))),
      pacer_(now, match_->world().rules().tick_rate),
      clients_(settings.name, match_->world(), match_->presentation(), settings.clients, log_),
      checkpoint_(settings.name) {
  begin_match(now, nullptr);
}

// ---- The tick

void Room::advance(net::Time now, const Worker& worker) {
  if (now < deadline()) return;
  if (saved_) serve_saved_players(now);
  const bool has_tick = pacer_.begin_frame(now);
  if (!ending_) gather_commands(now);
  if (has_tick) tick(now);
  if (ending_) {
    clients_.take_departures();
    clients_.send_due(now, worker.send);
    return;
  }
  clients_.send_frame(now, worker);
  if (settings_.rests_when_empty && clients_.empty() && seats_.people() == 0 &&
      pacer_.steps_owed() == 0 && (commands_.empty() || pacer_.stands_still()) &&
      (!saved_ || (saved_->is_idle() && !pacer_.held())))
    pacer_.rest();
}

void Room::serve_saved_players(net::Time now) {
  saved_->serve(now, pacer_.paused() || halted_.has_value());
  pacer_.set_held(saved_->holds_ticks());
  publish_timeline();
}

void Room::gather_commands(net::Time now) {
  // A player may join, choose and leave between two ticks, and the commands keep that order.
  seats_.take_commands(commands_);
  gather_choices(now);
  handle_departures(now);
  seats_.keep_bots(settings_.bots);
  seats_.take_commands(commands_);
}

void Room::tick(net::Time now) {
  assert(!ending_);
  record_lag(now, pacer_.begin_tick(now));
  gather_inputs(now);
  if (saved_) saved_->add_commands(commands_);

  const Report* report = nullptr;
  try {
    report = &match_->step(commands_);
  } catch (const std::exception& error) {
    halt(now, error.what());
    return;
  }
  checkpoint_.follow(*match_, commands_);
  ++statistics_.ticks;
  if (hooks_.on_step) hooks_.on_step(*match_, commands_, *report);
  if (saved_) saved_->follow(now, commands_, *report);
  report_problems(now, *report);
  check_joins();
  commands_.clear();
  clients_.replicator().update(*report);
}

void Room::handle_departures(net::Time now) {
  for (const auto& [id, name, player, ending] : clients_.take_departures()) {
    Seats::Seat* seat = player ? seats_.at(*player) : nullptr;
    const bool seated = seat != nullptr && seat->connection == id;
    const bool left = ending.by_peer && ending.reason.code == CloseCode::left;
    if (seated && left) {
      seats_.remove(*player);
    } else if (seated) {
      seats_.keep(*player, now + settings_.grace);
    }
    const RoomClients::Client& client = *clients_.find(id);
    packets_lost_by_departed_ += client.connection.statistics().packets_lost;
    join_log_.write(now, LogLevel::info,
                    left ? fmt::format("{} left", name)
                         : fmt::format("{} is gone: {}", name, net::describe(ending.reason)),
                    {name, client.identity.text()});
  }
  for (const std::string& name : seats_.remove_absent(now))
    join_log_.write(now, LogLevel::info, fmt::format("{} did not come back, and left", name),
                    {name});
}

void Room::gather_choices(net::Time now) {
  for (const RoomClients::Request& request : clients_.take_requests()) {
    RoomClients::Client* client = clients_.find(request.from);
    const auto* chosen = std::get_if<replication::Chosen>(&request.message);
    if (client == nullptr || chosen == nullptr) continue;
    try {
      if (!client->player) throw Error("a spectator makes no choices");
      if (backlogged()) throw Error("the game is paused, and too many choices wait");
      const Seats::Seat* seat = seats_.at(*client->player);
      if (seat == nullptr || seat->identity != client->identity.text()) continue;
      if (seat->loading) throw Error("your saved data has not been loaded yet");
      commands_.emplace_back(Choose{*client->player, chosen->choice,
                                    fitted_arguments(match_->world().rules(), *chosen)});
    } catch (const Error& error) {
      RoomClients::tell(now, *client, error.what());
    }
  }
  std::move(operations_.begin(), operations_.end(), std::back_inserter(commands_));
  operations_.clear();
}

void Room::gather_inputs(net::Time now) {
  const World& world = match_->world();
  const Tick next = world.tick() + 1;
  seats_.for_each([&](PlayerNumber number, Seats::Seat& seat) {
    if (seat.bot || seat.loading) return;
    Input input;
    if (RoomClients::Client* client = seat.connection ? clients_.of_player(number) : nullptr) {
      assert(client->connection.id() == seat.connection);
      input = client->inputs.take(next);
      if (now - client->connection.last_received_at() > input_timeout) input = {.taps = input.taps};
      if (world.rules().lag_compensation) {
        const Fixed lag = plausible_lag(client->inputs.reported_lag(),
                                        client->connection.statistics(), pacer_.ticks_per_s());
        if (const auto command = lag_command(world, number, lag, input, seat.input))
          commands_.emplace_back(*command);
      }
    }
    if (input == seat.input) return;
    commands_.emplace_back(SetInput{number, input});
    seat.input = held_part(input);
  });
}

void Room::check_joins() {
  for (const Command& command : commands_) {
    const Join* join = std::get_if<Join>(&command);
    Seats::Seat* seat = join != nullptr ? seats_.at(join->player) : nullptr;
    if (seat == nullptr || seat->bot || seat->loading) continue;
    RoomClients::Client* client = seat->connection ? clients_.find(*seat->connection) : nullptr;
    if (match_->world().seat(join->player)) {
      seat->waiting_to_join = false;
      if (client != nullptr) client->replicator.set_waiting_to_join(false);
      continue;
    }
    if (client != nullptr)
      client->connection.close({CloseCode::full, "its world has no place for another player"});
    seats_.remove(join->player);
  }
}

void Room::report_problems(net::Time now, const Report& report) {
  statistics_.script_faults += report.faults.size();
  for (const Fault& fault : report.faults)
    fault_log_.write(now, LogLevel::error, printable(describe(fault, match_->world())));
}

void Room::record_lag(net::Time now, TickPacer::Lag lag) {
  statistics_.lateness = lag.lateness;
  if (!lag.gave_up) return;
  const double seconds = net::seconds_in(lag.lateness);
  statistics_.ticks_lost += static_cast<std::uint64_t>(seconds * pacer_.ticks_per_s());
  overload_log_.write(now, LogLevel::warning,
                      fmt::format("fell {:.2f} s behind, and goes on from here", seconds));
}

// ---- Admitting clients

std::optional<net::CloseReason> Room::admit(net::Time now, JoiningClient& joining) {
  std::optional<net::CloseReason> refusal = ending_ ? ending_ : seat_client(now, joining);
  if (refusal) {
    join_log_.write(now, LogLevel::info,
                    fmt::format("refused {} from {}: {}", joining.request.name,
                                joining.address.text(), net::describe(*refusal)),
                    {joining.request.name, joining.identity.text()});
  }
  return refusal;
}

std::optional<net::CloseReason> Room::check_newcomer(const JoiningClient& joining) const {
  if (draining_) return {{CloseCode::draining}};
  if (joining.over_limit) return joining.over_limit;
  if (backlogged()) return {{CloseCode::full, "it is paused, and too many joins wait"}};
  if (!joining.request.spectate) {
    if (saved_ && !saved_->is_store_reachable())
      return {{CloseCode::kicked, SavedPlayers::unreachable_reason}};
    return std::nullopt;
  }
  if (!takes_spectators()) {
    return {{CloseCode::spectators_off,
             settings_.spectators ? "" : "its game has none, unless the host gives --spectators"}};
  }
  if (clients_.spectators() < max_spectators) return std::nullopt;
  return {{CloseCode::full, fmt::format("it takes {} spectators", max_spectators)}};
}

std::optional<net::CloseReason> Room::seat_client(net::Time now, JoiningClient& joining) {
  const std::string identity = joining.identity.text();
  std::string name = joining.request.name;
  std::optional<PlayerNumber> number =
      joining.request.spectate ? std::nullopt : seats_.find(identity, name);
  const char* verb = number ? "is back" : joining.request.spectate ? "is watching" : "joined";
  if (!number) {
    if (std::optional<net::CloseReason> refusal = check_newcomer(joining)) return refusal;
  }

  if (joining.request.spectate) {
    name = seats_.free_name(name);
  } else {
    if (!number) number = seats_.add_person(identity, name);
    if (!number)
      return {{CloseCode::full,
               fmt::format("its limit of players is {}", match_->setup().max_players)}};
    const Seats::Seat& seat = *seats_.at(*number);
    if (RoomClients::Client* old = seat.connection ? clients_.find(*seat.connection) : nullptr)
      old->connection.close({CloseCode::replaced});
    seats_.connect(*number, joining.connection.id(), joining.address.origin());
    name = seat.name;
  }
  join_log_.write(
      now, LogLevel::info,
      fmt::format("{} {}, from {} with id {}", name, verb, joining.address.text(), identity),
      {name, identity});
  RoomClients::Client& client = clients_.admit(joining, std::move(name), number);
  if (number) client.replicator.set_waiting_to_join(seats_.at(*number)->waiting_to_join);
  if (halted_) RoomClients::tell(now, client, halt_notice);
  pacer_.wake();
  return std::nullopt;
}

// ---- What an operator does and sees

void Room::operate(Operate command) {
  operations_.push_back(std::move(command));
  pacer_.wake();
}

void Room::set_paused(bool paused) {
  pacer_.set_paused(paused);
  publish_timeline();
}

void Room::step(std::uint32_t ticks) {
  pacer_.step(ticks);
  publish_timeline();
}

void Room::set_speed(double speed) {
  pacer_.set_speed(speed);
  publish_timeline();
}

void Room::publish_timeline() {
  const shown::Timeline timeline{
      .paused = pacer_.stands_still(), .speed = pacer_.speed(), .halted = halted_.has_value()};
  if (std::exchange(timeline_, timeline) != timeline) clients_.replicator().set_timeline(timeline);
}

void Room::kick(const net::Identity& identity, const net::CloseReason& reason) {
  clients_.for_each([&](RoomClients::Client& client) {
    if (client.identity == identity) client.connection.close(reason);
  });
  const std::string text = identity.text();
  seats_.for_each([&](PlayerNumber number, const Seats::Seat& seat) {
    if (seat.identity == text) seats_.remove(number);
  });
}

std::vector<Occupant> Room::occupants() {
  std::vector<Occupant> all;
  const auto add_connected = [&](Occupant::Role role, const RoomClients::Client& client) {
    all.push_back({role, client.name, client.identity.text(), client.player,
                   client.connection.path().remote, client.connection.statistics()});
  };
  seats_.for_each([&](PlayerNumber number, const Seats::Seat& seat) {
    if (const auto* client = seat.connection ? clients_.find(*seat.connection) : nullptr) {
      add_connected(Occupant::Role::player, *client);
    } else {
      all.push_back({seat.bot ? Occupant::Role::bot : Occupant::Role::away, seat.name,
                     seat.identity, number});
    }
  });
  clients_.for_each([&](const RoomClients::Client& client) {
    if (!client.player && !client.connection.ending())
      add_connected(Occupant::Role::spectator, client);
  });
  return all;
}

std::uint64_t Room::packets_lost() {
  std::uint64_t lost = packets_lost_by_departed_;
  clients_.for_each([&](const RoomClients::Client& client) {
    lost += client.connection.statistics().packets_lost;
  });
  return lost;
}

shown::Room Room::listing() const {
  const World& world = match_->world();
  const auto count = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  return {.name = settings_.name,
          .game = match_->presentation().title,
          .map = printable(round_state(world).map),
          .players = count(seats_.people()),
          .bots = count(seats_.bots()),
          .spectators = count(clients_.spectators()),
          .max_players = match_->setup().max_players,
          .needs_password = !settings_.password.empty(),
          .halted = halted_.has_value()};
}

// ---- Starting and ending a match

void Room::begin_match(net::Time now, const Match* old_match) {
  const bool has_store = hooks_.open_store && match_->world().rules().saves_players();
  seats_.adopt(match_->world(), match_->setup().max_players, now + settings_.grace,
               old_match != nullptr ? &old_match->world() : nullptr, has_store);
  clients_.for_each([&](RoomClients::Client& client) {
    if (!client.player) {
      if (!takes_spectators()) client.connection.close({CloseCode::spectators_off});
    } else if (const Seats::Seat* seat = seats_.at(*client.player)) {
      client.replicator.set_waiting_to_join(seat->waiting_to_join);
    } else {
      client.connection.close({CloseCode::full, "the new match has fewer seats"});
    }
  });
  // The store hears of the new match before the old one ends, so that it keeps the leases for it.
  std::shared_ptr<saves::StoreLink> link = has_store ? hooks_.open_store(*match_) : nullptr;
  saved_.reset();
  if (link) {
    saved_ = std::make_unique<SavedPlayers>(now, std::move(link), *match_, old_match, seats_,
                                            clients_, log_);
  }
  pacer_.set_held(saved_ && saved_->holds_ticks());
  publish_timeline();
  checkpoint_.take(*match_);
  if (hooks_.on_match) hooks_.on_match(*match_);
}

void Room::replace_match(net::Time now, Match match) {
  assert(!ending_ || failed());
  ending_.reset();
  const std::unique_ptr<Match> old =
      std::exchange(match_, std::make_unique<Match>(std::move(match)));
  clients_.replicator().restart(match_->world(), match_->presentation());
  clients_.take_requests();
  operations_.clear();
  commands_.clear();
  pacer_.restart(now, match_->world().rules().tick_rate);
  halted_.reset();
  begin_match(now, std::exchange(players_were_sent_away_, false) ? nullptr : old.get());
}

void Room::send_players_away() {
  clients_.for_each([](RoomClients::Client& client) {
    if (client.player) client.connection.close({CloseCode::server_stopping});
  });
  seats_ = {};
  players_were_sent_away_ = true;
}

void Room::close(const net::CloseReason& reason) {
  if (!ending_) ending_ = reason;
  saved_.reset();
  pacer_.stop();
  clients_.close_all(reason);
}

void Room::abandon(net::Time now, const net::CloseReason& reason, const net::SendDatagram& send) {
  close(reason);
  clients_.send_due(now, send);
}

void Room::halt(net::Time now, const std::string& reason) {
  if (hooks_.on_failure) hooks_.on_failure(reason, commands_);
  try {
    checkpoint_.rewind(*match_);
  } catch (const std::exception& error) {
    fail(now, fmt::format("{}; and that tick cannot be undone: {}", reason, error.what()));
    return;
  }
  halted_ = printable(reason);
  log_(LogLevel::error,
       fmt::format(
           "halted after tick {}: {}; mend the scripts, and run `sametick-server admin adopt {}`",
           match_->world().tick().count, *halted_, settings_.name));
  pacer_.halt();
  clients_.replicator().restart(match_->world(), match_->presentation());
  publish_timeline();
  clients_.announce(halt_notice);
}

void Room::fail(net::Time now, const std::string& reason) {
  log_(LogLevel::error, "the match cannot go on: " + printable(reason));
  close({CloseCode::room_failed, "its game failed, and the server's log says how"});
  seats_.for_each([&](PlayerNumber number, const Seats::Seat& seat) {
    if (seat.connection) seats_.keep(number, now + settings_.grace);
  });
}

}  // namespace sametick::server
