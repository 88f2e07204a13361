#include "server/hall/hall.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/hall/denial.hpp"
#include "server/hall/saved_rooms.hpp"
#include "sim/text/message.hpp"
#include "sim/text/suggest.hpp"
#include "sim/text/utf8.hpp"

namespace sametick::server {
namespace {

using net::CloseCode;

/// Rooms go out in batches at least this far apart, so that hundreds cost no more wake-ups than a
/// dozen.
constexpr net::Duration batch_interval = std::chrono::milliseconds(2);
// What may wait for one room. Input is a few hundred bytes for each player and turn.
constexpr std::size_t mail_bytes_per_room = 256 * 1024;
constexpr std::size_t mail_bytes_per_connection = 8 * 1024;
constexpr net::Time at_once{};

net::ListenerSettings listener_settings(const config::Configuration& configuration) {
  net::ListenerSettings settings{.max_connections_per_address =
                                     configuration.connections_per_address};
  if (configuration.connections_per_address == 0) settings.handshakes_per_address = {};
  return settings;
}

std::string failure_text(const std::exception_ptr& failure) try {
  std::rethrow_exception(failure);
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace

std::string_view name_of(Overview::Phase phase) {
  constexpr std::array names{"starting", "serving", "draining", "stopping"};
  return names.at(static_cast<std::size_t>(phase));
}

Hall::Hall(const config::Configuration& configuration, const net::KeyPair& keys,
           const net::UdpSocket& socket, DiskWriter& disk, const Log& log,
           std::function<void()> wake)
    : configuration_(configuration),
      disk_(disk),
      log_(log),
      front_(keys, net::Randomness::system(), listener_settings(configuration), log),
      demands_(net::Rate::per_minute(6, 5)),
      pool_(configuration.threads, socket, std::move(wake)) {
  if (!configuration.on_demand) return;
  front_.set_room_maker(
      [this](net::Time now, const Entrant& entrant) { return make_room_for(now, entrant); });
}

// ---- From the socket to the rooms, and back

SendDatagram Hall::counting(const SendDatagram& send) {
  return [this, &send](const net::Datagram& datagram) {
    ++tally_.datagrams_sent;
    tally_.bytes_sent += datagram.size;
    send(datagram);
  };
}

void Hall::handle_datagram(net::Time now, const net::Datagram& datagram, const SendDatagram& send) {
  ++tally_.datagrams_received;
  tally_.bytes_received += datagram.size;
  std::optional<Front::Delivery> delivery = front_.route(now, datagram, counting(send));
  if (!delivery) return;
  Slot& slot = slots_.at(delivery->room);
  if (delivery->entrant) {
    ++slot.connections;
    slot.mail.entrants.push_back(std::move(*delivery->entrant));
    schedule(delivery->room, slot, at_once);
  } else if (slot.mail.datagrams.size_bytes() <
             mail_bytes_per_room + slot.connections * mail_bytes_per_connection) {
    slot.mail.datagrams.add(now, delivery->connection, datagram);
  } else {
    front_.count(net::Drop::backlog);
  }
}

void Hall::advance(net::Time now, const SendDatagram& send) {
  const SendDatagram counted = counting(send);
  pool_.take_done(jobs_);
  for (const WorkerPool::Job* job : jobs_) take_back(now, static_cast<RoomId>(job->tag), counted);
  if (now >= stop_at_ || (is_ending() && slots_.empty())) stop();
  if (now >= handed_out_at_ + batch_interval) hand_out(now);
  front_.advance(now, counted);
}

net::Time Hall::deadline() {
  // What is due within a batch waits for it, whether it is here or on its way back.
  const net::Time next_batch = handed_out_at_ + batch_interval;
  net::Time due = schedule_.empty() ? net::never : std::max(schedule_.begin()->first, next_batch);
  if (!stopping_) due = std::min(due, stop_at_);
  return pool_.set_alarm(std::min(due, front_.deadline()));
}

void Hall::schedule(RoomId id, Slot& slot, net::Time due) {
  if (slot.out_since || due >= slot.due) return;
  schedule_.erase({slot.due, id});
  slot.due = due;
  schedule_.emplace(due, id);
}

void Hall::hand_out(net::Time now) {
  jobs_.clear();
  while (!schedule_.empty() && schedule_.begin()->first <= now) {
    Slot& slot = slots_.at(schedule_.begin()->second);
    schedule_.erase(schedule_.begin());
    slot.due = net::never;
    slot.out_since = now;
    slot.room->receive(slot.mail);
    jobs_.push_back(&slot.job);
  }
  if (jobs_.empty()) return;
  handed_out_at_ = now;
  pool_.submit(jobs_);
}

void Hall::take_back(net::Time now, RoomId id, const SendDatagram& send) {
  Slot& slot = slots_.at(id);
  slot.out_since.reset();
  HostedRoom::Outcome outcome = slot.room->take_outcome();
  const RoomStatus& status = slot.room->status();
  const RoomStatus::State state = status.state;
  // Loading is slow, and says nothing of the turns to come.
  if (slot.status.state == RoomStatus::State::loading) slot.job.slow = false;
  const bool state_changed = state != slot.status.state;
  const bool listing_changed = status.listing != slot.status.listing || outcome.seated_ids;
  slot.status = status;

  slot.connections -= outcome.refusals.size() + outcome.released.size();
  for (auto& [entrant, reason] : outcome.refusals)
    front_.refuse(now, std::move(entrant), std::move(reason), send);
  for (const net::ConnectionId connection : outcome.released) front_.release(connection);
  if (state_changed || listing_changed) list(id, slot);
  if (outcome.seated_ids) front_.list_seated(id, std::move(*outcome.seated_ids));

  if (state == RoomStatus::State::closed) {
    remove(now, id, send);
  } else {
    const bool is_wanted = !slot.mail.entrants.empty() || !slot.mail.errands.empty();
    schedule(id, slot, is_wanted ? at_once : slot.room->deadline());
  }
  for (const Errand& errand : outcome.errands) {
    if (errand.done) errand.done(errand.failure);
  }
  if (state_changed) stop_if_all_failed(now);
}

void Hall::list(RoomId id, const Slot& slot) {
  shown::Room listing = slot.status.listing;
  for (const Entrant& entrant : slot.mail.entrants) {
    if (!entrant.request.spectate && listing.players < listing.max_players) ++listing.players;
  }
  front_.list_room(id, std::move(listing));
  front_.set_hidden(id, slot.status.state >= RoomStatus::State::failed);
}

// ---- Opening and closing rooms

void Hall::start(Done done) {
  const auto one_started = [this, done = std::move(done)](const std::exception_ptr& failure) {
    if (started_ || (!failure && --still_to_start_ > 0)) return;
    started_ = true;
    if (failure) {
      stop_within(at_once, {});
    } else if (configuration_.record && !is_ending()) {
      disk_.start_pruning();
    }
    done(failure);
  };
  still_to_start_ = 1;
  for (const config::RoomPlan& plan : configuration_.rooms) {
    ++still_to_start_;
    add_room(plan, HostedRoom::Origin::configured, [&plan, one_started](const auto& failure) {
      one_started(failure ? std::make_exception_ptr(Error(blame(plan, failure_text(failure))))
                          : nullptr);
    });
  }
  for (config::RoomPlan& plan : load_saved_rooms(configuration_, log_)) {
    if (names_.contains(plan.settings.name) || slots_.size() >= config::most_rooms) continue;
    ++still_to_start_;
    add_room(std::move(plan), HostedRoom::Origin::saved,
             [one_started](const std::exception_ptr& /*failure*/) { one_started(nullptr); });
  }
  one_started(nullptr);
}

void Hall::open_room(config::RoomPlan plan, Done done) {
  const std::string& name = plan.settings.name;
  if (is_ending()) throw Denial(Denial::Kind::unavailable, "the server is stopping");
  if (names_.contains(name))
    throw Denial(Denial::Kind::conflict, "there is already a room " + quote(name));
  if (slots_.size() >= configuration_.max_rooms) {
    throw Denial(Denial::Kind::conflict,
                 join_text("the server has ", slots_.size(), " rooms, and max_rooms is ",
                           configuration_.max_rooms));
  }
  add_room(std::move(plan), HostedRoom::Origin::requested, std::move(done));
}

Hall::RoomId Hall::add_room(config::RoomPlan plan, HostedRoom::Origin origin, Done done) {
  const auto id = static_cast<RoomId>(next_id_++);
  names_[plan.settings.name] = id;
  Slot& slot = slots_[id];
  slot.watched = plan.watch;
  slot.room = std::make_unique<HostedRoom>(std::move(plan), origin, configuration_, disk_, log_);
  slot.room->set_draining(draining_);
  slot.job = {
      .run = [&room = *slot.room](const SendDatagram& send) { return room.take_turn(send); },
      .tag = static_cast<std::uint32_t>(id)};
  slot.status = slot.room->status();
  slot.mail.errands.push_back({[](HostedRoom& /*room*/) {}, std::move(done)});
  list(id, slot);
  schedule(id, slot, at_once);
  return id;
}

std::variant<Hall::RoomId, net::CloseReason> Hall::make_room_for(net::Time now,
                                                                 const Entrant& entrant) {
  using net::CloseReason;
  const replication::JoinRequest& request = entrant.request;
  if (draining_) return CloseReason{CloseCode::draining};
  if (slots_.size() >= configuration_.max_rooms)
    return CloseReason{CloseCode::full, "the server has as many rooms as it may"};
  std::string name = request.room;
  for (int number = 1; name.empty() || names_.contains(name); ++number)
    name = join_text("room-", number);
  if (const auto problem = config::room_name_problem(name))
    return CloseReason{CloseCode::no_such_room, *problem};

  const std::string& password = configuration_.usual_room.settings.password;
  if (!password.empty() && request.password.empty())
    return CloseReason{CloseCode::wrong_password, "this server needs one"};
  // Each try is also a guess at the password.
  const bool spared = entrant.address.is_loopback() || configuration_.connections_per_address == 0;
  const bool right = password.empty() || net::secrets_equal(request.password, password);
  const net::Address origin = entrant.address.origin();
  if (!demands_.allows(now, origin))
    return CloseReason{CloseCode::too_many_guesses, "or too many new rooms; try again in a minute"};
  if (!spared || !right) demands_.take(now, origin);
  if (!right) return CloseReason{CloseCode::wrong_password};

  config::RoomPlan plan = configuration_.usual_room;
  plan.own.put(*config::find_key("name"), {name});
  plan.own.put(*config::find_key("temporary"), {"true"});
  plan.settings.name = name;
  plan.temporary = true;
  if (password.empty() && !request.room.empty() && !request.password.empty()) {
    if (printable(request.password) != request.password ||
        request.password.size() > replication::max_password_bytes)
      return CloseReason{CloseCode::wrong_password, "a new room cannot have such a password"};
    plan.own.put(*config::find_key("password"), {request.password});
    plan.settings.password = request.password;
  }
  return add_room(std::move(plan), HostedRoom::Origin::requested,
                  [log = log_.in_room(name)](const std::exception_ptr& failure) {
                    if (failure) log(LogLevel::error, "cannot open: " + failure_text(failure));
                  });
}

void Hall::remove(net::Time now, RoomId id, const SendDatagram& send) {
  const auto gone = slots_.extract(id);
  Slot& slot = gone.mapped();
  const CloseCode code = is_ending() ? CloseCode::server_stopping : CloseCode::room_closed;
  for (Entrant& entrant : slot.mail.entrants) front_.refuse(now, std::move(entrant), {code}, send);
  front_.remove_room(id);
  names_.erase(slot.status.listing.name);
  tally_ += slot.status.tally;
  for (const Errand& errand : slot.mail.errands) {
    if (errand.done)
      errand.done(std::make_exception_ptr(Denial(Denial::Kind::not_found, "the room has closed")));
  }
}

// ---- What an operator asks for

void Hall::send_errand(const std::string& room, Errand errand) {
  const auto found = names_.find(room);
  if (found == names_.end()) {
    throw Denial(Denial::Kind::not_found,
                 join_text("there is no room ", quote(room), suggest(room, room_names())));
  }
  Slot& slot = slots_.at(found->second);
  slot.mail.errands.push_back(std::move(errand));
  schedule(found->second, slot, at_once);
}

void Hall::tell_rooms(const std::function<void(HostedRoom&)>& work) {
  for (const auto& [name, id] : names_) send_errand(name, {work});
}

void Hall::set_bans(const std::set<std::string>& targets) {
  front_.set_bans(targets);
  const auto shared = std::make_shared<const std::set<std::string>>(targets);
  tell_rooms([shared](HostedRoom& room) { room.evict(*shared); });
}

void Hall::set_draining(bool draining) {
  if (!draining && is_ending()) throw Denial(Denial::Kind::conflict, "the server is stopping");
  if (std::exchange(draining_, draining) == draining) return;
  tell_rooms([draining](HostedRoom& room) { room.set_draining(draining); });
}

void Hall::stop_within(net::Time now, net::Duration limit) {
  const bool was_ending = is_ending();
  stop_at_ = std::min(stop_at_, now + limit);
  // A room that has closed must keep the file that it will resume from.
  disk_.stop_pruning();
  if (limit == net::Duration{}) {
    stop();
  } else if (!was_ending) {
    set_draining(true);
    tell_rooms([](HostedRoom& room) { room.stop_after_round(); });
  }
}

void Hall::stop() {
  if (std::exchange(stopping_, true)) return;
  front_.close({CloseCode::server_stopping});
  tell_rooms([](HostedRoom& room) { room.stop(); });
}

void Hall::stop_if_all_failed(net::Time now) {
  const auto is_lost = [](const auto& entry) {
    return entry.second.status.state == RoomStatus::State::failed && !entry.second.watched;
  };
  if (configuration_.on_demand || configuration_.rooms.empty() || is_ending()) return;
  // One that an operator has closed is no reason to end.
  if (slots_.size() < configuration_.rooms.size()) return;
  if (!std::all_of(slots_.begin(), slots_.end(), is_lost)) return;
  log_(LogLevel::error, "stopping, since every room has failed");
  failed_ = true;
  stop_within(now, {});
}

Overview::Phase Hall::phase() const {
  using enum Overview::Phase;
  return stopping_ ? stopping : draining_ ? draining : started_ ? serving : starting;
}

Overview Hall::overview(net::Time now) const {
  Overview all{.phase = phase(), .tally = tally_};
  all.tally.drops += front_.drops();
  std::vector<RoomId> ids;
  ids.reserve(slots_.size());
  for (const auto& [id, slot] : slots_) ids.push_back(id);
  std::sort(ids.begin(), ids.end());
  all.rooms.reserve(ids.size());
  for (const RoomId id : ids) {
    const Slot& slot = slots_.at(id);
    all.rooms.push_back(slot.status);
    all.tally += slot.status.tally;
    const net::Duration out_for = now - slot.out_since.value_or(now);
    if (slot.status.state != RoomStatus::State::loading && out_for > configuration_.stall_limit) {
      all.trouble = fmt::format("room {} has not ticked for {:.1f} s", slot.status.listing.name,
                                net::seconds_in(out_for));
    }
  }
  return all;
}

std::optional<RoomStatus> Hall::room_status(const std::string& room) const {
  const auto found = names_.find(room);
  if (found == names_.end()) return std::nullopt;
  return slots_.at(found->second).status;
}

std::vector<std::string> Hall::room_names() const {
  std::vector<std::string> names;
  names.reserve(names_.size());
  for (const auto& [name, id] : names_) names.push_back(name);
  return names;
}

}  // namespace sametick::server
