#include "server/room/seats.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/text/utf8.hpp"
#include "sim/script/match/match.hpp"

namespace sametick::server {
namespace {

std::size_t index_of(PlayerNumber number) { return static_cast<std::size_t>(number); }

/// The name cut short enough for the suffix to fit.
std::string with_suffix(const std::string& name, std::string_view suffix) {
  return std::string(first_characters(name, Limits::player_name_characters - suffix.size()))
      .append(suffix);
}

/// Whether a player who asked for one name may have been given the other.
bool is_numbered(const std::string& asked, const std::string& given) {
  constexpr std::size_t longest_suffix = 6;
  const std::size_t mark = given.rfind(" #");
  return mark != std::string::npos && given.size() - mark <= longest_suffix &&
         look_alike(given, with_suffix(asked, std::string_view(given).substr(mark)));
}

}  // namespace

void Seats::adopt(const World& world, std::size_t capacity, net::Time kept_until,
                  const World* old_world, bool loads) {
  std::vector<std::optional<Seat>> before = std::exchange(seats_, {});
  before.resize(capacity);
  seats_.resize(capacity);
  names_ = {};
  holders_changed_ = true;
  taken_ = bots_ = 0;
  commands_.clear();
  loads_ = loads;
  loading_.clear();
  for (const EntityId seat : world.seats()) {
    const Player& player = world.player(seat);
    // A match that carries on under new scripts has the same people in the same seats.
    if (std::optional<Seat>* same =
            index_of(player.number) < capacity ? &before[index_of(player.number)] : nullptr;
        same != nullptr && *same && !(*same)->loading && (*same)->identity == player.identity &&
        (*same)->name == player.name) {
      (*same)->input = world.input(seat).held;
      (*same)->waiting_to_join = false;
      put(player.number, *std::exchange(*same, std::nullopt));
      continue;
    }
    const EntityId old_seat = old_world != nullptr ? old_world->seat(player.number) : EntityId{};
    const bool has_left = old_seat && old_world->player(old_seat).identity == player.identity;
    if (has_left || index_of(player.number) >= capacity || before[index_of(player.number)]) {
      commands_.emplace_back(Leave{player.number});
      continue;
    }
    put(player.number, {player.name, player.identity, player.bot, std::nullopt,
                        player.bot ? net::never : kept_until, world.input(seat).held});
  }
  for (std::size_t index = 0; index < capacity; ++index) {
    if (!before[index]) continue;
    before[index]->input = {};
    put_joining(static_cast<PlayerNumber>(index), std::move(*before[index]));
  }
}

Seats::Seat* Seats::at(PlayerNumber number) {
  const std::size_t index = index_of(number);
  return index < seats_.size() && seats_[index] ? &*seats_[index] : nullptr;
}

std::optional<PlayerNumber> Seats::find(const std::string& identity,
                                        const std::string& name) const {
  std::optional<PlayerNumber> similar;
  for (std::size_t index = 0; index < seats_.size(); ++index) {
    const std::optional<Seat>& seat = seats_[index];
    if (!seat || seat->bot || seat->identity != identity) continue;
    if (seat->name == name) return static_cast<PlayerNumber>(index);
    if (loads_ || look_alike(name, seat->name) || is_numbered(name, seat->name))
      similar = static_cast<PlayerNumber>(index);
  }
  return similar;
}

std::optional<PlayerNumber> Seats::free_number() const {
  const auto found = std::find(seats_.begin(), seats_.end(), std::nullopt);
  if (found == seats_.end()) return std::nullopt;
  return static_cast<PlayerNumber>(found - seats_.begin());
}

std::optional<PlayerNumber> Seats::last_bot() const {
  for (std::size_t index = seats_.size(); index-- > 0;) {
    if (seats_[index] && seats_[index]->bot) return static_cast<PlayerNumber>(index);
  }
  return std::nullopt;
}

std::string Seats::free_name(const std::string& name) const {
  std::string given = name;
  for (int count = 2; names_.find(given); ++count)
    given = with_suffix(name, " #" + std::to_string(count));
  return given;
}

std::optional<PlayerNumber> Seats::add_person(const std::string& identity,
                                              const std::string& name) {
  if (taken_ == seats_.size() && bots_ > 0) remove(*last_bot());
  const std::optional<PlayerNumber> number = free_number();
  if (!number) return std::nullopt;

  put_joining(*number, {.name = free_name(name), .identity = identity});
  return number;
}

void Seats::connect(PlayerNumber number, net::ConnectionId connection, const net::Address& origin) {
  Seat& seat = *at(number);
  seat.connection = connection;
  seat.origin = origin;
  seat.kept_until = net::never;
  holders_changed_ = true;
}

void Seats::keep(PlayerNumber number, net::Time until) {
  at(number)->connection.reset();
  at(number)->kept_until = until;
  holders_changed_ = true;
}

std::optional<std::vector<SeatHolder>> Seats::take_holders() {
  if (!std::exchange(holders_changed_, false)) return std::nullopt;
  std::vector<SeatHolder> holders;
  for_each([&](PlayerNumber /*number*/, const Seat& seat) {
    if (!seat.bot) holders.push_back({seat.identity, seat.origin, !seat.connection});
  });
  std::sort(holders.begin(), holders.end());
  return holders;
}

void Seats::put(PlayerNumber number, Seat seat) {
  assert(index_of(number) < seats_.size() && at(number) == nullptr);
  ++taken_;
  if (seat.bot) ++bots_;
  holders_changed_ |= !seat.bot;
  names_.insert(seat.name);
  seats_[index_of(number)] = std::move(seat);
}

void Seats::put_joining(PlayerNumber number, Seat seat) {
  seat.waiting_to_join = true;
  seat.loading = loads_ && !seat.bot;
  if (seat.loading) {
    loading_.push_back(number);
  } else {
    commands_.emplace_back(Join{number, seat.name, seat.identity, seat.bot});
  }
  put(number, std::move(seat));
}

void Seats::remove(PlayerNumber number) {
  assert(at(number) != nullptr);
  --taken_;
  if (at(number)->bot) --bots_;
  holders_changed_ |= !at(number)->bot;
  names_.erase(at(number)->name);
  if (!at(number)->loading) commands_.emplace_back(Leave{number});
  seats_[index_of(number)].reset();
}

void Seats::keep_bots(std::size_t count) {
  while (bots_ > count) remove(*last_bot());
  for (std::size_t joins = 0;
       bots_ < count && taken_ < seats_.size() && joins < max_bot_joins_per_tick; ++joins) {
    const Join join = bot_join(*free_number());
    put(join.player, {join.name, join.identity, true});
    commands_.emplace_back(join);
  }
}

std::vector<std::string> Seats::remove_absent(net::Time now) {
  std::vector<std::string> names;
  for_each([&](PlayerNumber number, const Seat& seat) {
    if (now < seat.kept_until) return;
    names.push_back(seat.name);
    remove(number);
  });
  return names;
}

void Seats::take_commands(std::vector<Command>& commands) {
  std::move(commands_.begin(), commands_.end(), std::back_inserter(commands));
  commands_.clear();
}

}  // namespace sametick::server
