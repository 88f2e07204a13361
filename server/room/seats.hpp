#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sametick/sim/world.hpp>

#include "base/names/look_alike.hpp"
#include "protocol/transport/datagram.hpp"
#include "protocol/transport/time.hpp"
#include "server/room/seat_holder.hpp"

namespace sametick::server {

/// Who sits where in a room. Each change is also written down as the Join or Leave that brings the
/// world into line.
class Seats {
 public:
  struct Seat {
    std::string name;
    std::string identity;
    bool bot = false;
    /// Unset for a bot, and for a player who is away.
    std::optional<net::ConnectionId> connection;
    /// When a player who is away loses the seat.
    net::Time kept_until = net::never;
    /// What the world holds.
    Input input;
    /// Until its Join has run, the world's seat of this number may be the last occupant's.
    bool waiting_to_join = false;
    std::optional<net::Address> origin;
    /// Its Join waits for the player's saved data, and is for SavedPlayers to write.
    bool loading = false;
  };

  /// Brings the seats and a world into line, each keeping what the other lacks. People who are
  /// found in the world are away, and have until `kept_until` to come back. Seats past `capacity`
  /// are dropped.
  /// Whoever has left since the last tick of `old_world` leaves the new one too. With `loads`, an
  /// id has one seat at most, and each person's seat starts out as `loading`.
  void adopt(const World& world, std::size_t capacity, net::Time kept_until,
             const World* old_world = nullptr, bool loads = false);

  /// The seat that this identity has under this name, or one that looks like it. Where seats are
  /// loaded, the name makes no difference.
  std::optional<PlayerNumber> find(const std::string& identity, const std::string& name) const;
  /// The name, with a number as in "Ada #2" if it looks like that of a player.
  std::string free_name(const std::string& name) const;
  /// A new seat under a free name, for which a bot gives way if need be. Nothing if people hold all
  /// seats.
  std::optional<PlayerNumber> add_person(const std::string& identity, const std::string& name);
  void connect(PlayerNumber number, net::ConnectionId connection, const net::Address& origin);
  /// Keeps the seat of a player whose connection has ended.
  void keep(PlayerNumber number, net::Time until);
  void remove(PlayerNumber number);

  /// Seats or removes bots until there are this many, as far as there is room.
  void keep_bots(std::size_t count);
  /// Returns the names of those who have been away for too long.
  std::vector<std::string> remove_absent(net::Time now);

  /// Moves the joins and leaves since the last call to the end of `commands`.
  void take_commands(std::vector<Command>& commands);

  /// The seats that have become `loading` since the last call.
  std::vector<PlayerNumber> take_loading() { return std::exchange(loading_, {}); }

  /// The people with seats, sorted, if they have changed since the last call.
  std::optional<std::vector<SeatHolder>> take_holders();

  /// Null if it is free.
  Seat* at(PlayerNumber number);
  template <typename Visit>
  void for_each(Visit&& visit) {
    for (std::size_t number = 0; number < seats_.size(); ++number) {
      if (seats_[number]) visit(static_cast<PlayerNumber>(number), *seats_[number]);
    }
  }
  std::size_t bots() const { return bots_; }
  std::size_t people() const { return taken_ - bots_; }

 private:
  /// Bots join in batches, so that filling a large room does not spend one tick's budget for
  /// scripts.
  static constexpr std::size_t max_bot_joins_per_tick = 64;

  std::optional<PlayerNumber> free_number() const;
  std::optional<PlayerNumber> last_bot() const;
  void put(PlayerNumber number, Seat seat);
  void put_joining(PlayerNumber number, Seat seat);

  std::vector<std::optional<Seat>> seats_;
  NameSet names_;
  bool holders_changed_ = true;
  std::size_t taken_ = 0;
  std::size_t bots_ = 0;
  std::vector<Command> commands_;
  bool loads_ = false;
  std::vector<PlayerNumber> loading_;
};

}  // namespace sametick::server
