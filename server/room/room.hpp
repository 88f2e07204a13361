#pragma once

#include <memory>

#include "server/room/checkpoint.hpp"
#include "server/room/room_clients.hpp"
#include "server/room/saved_players.hpp"
#include "server/room/seats.hpp"
#include "sim/script/match/match.hpp"

namespace sametick::server {

struct RoomSettings {
  std::string name = "main";
  /// A room with an empty password is open to all. RoomDirectory checks it.
  std::string password;
  /// The room keeps this many bots, as far as the people leave seats for them.
  std::size_t bots = 0;
  /// Whether it takes spectators. Unless the host has set this, the game decides.
  std::optional<bool> spectators;
  /// How long a player whose connection is lost keeps seat and entity.
  net::Duration grace = std::chrono::seconds(30);
  /// Whether a room with no people and no seat kept for any stands still, bots and all.
  bool rests_when_empty = false;
  RoomClientsSettings clients;
};

/// What a room calls so that its match can be recorded and its players saved. Any of them may be
/// empty.
struct RoomHooks {
  /// Before the first step of the room's first match, and of each that replaces it.
  std::function<void(const Match& match)> on_match;
  /// After every step, with the commands that it consumed.
  std::function<void(const Match& match, std::span<const Command> commands, const Report& report)>
      on_step;
  /// A step with these commands was left half done. The world must not be saved.
  std::function<void(const std::string& reason, std::span<const Command> commands)> on_failure;
  /// Before `on_match`, if the game saves players. Without it, nothing is loaded or saved.
  std::function<std::shared_ptr<saves::StoreLink>(const Match& match)> open_store;
};

struct RoomStatistics {
  std::uint64_t ticks = 0;
  /// Ticks' worth of time that was given up.
  std::uint64_t ticks_lost = 0;
  std::uint64_t script_faults = 0;
  /// How long after it was due the last tick began.
  net::Duration lateness{};
};

/// A player, bot or spectator, as an operator sees one.
struct Occupant {
  enum class Role : std::uint8_t { player, away, bot, spectator };

  Role role{};
  std::string name;
  /// Empty for a bot.
  std::string id;
  std::optional<PlayerNumber> number;
  /// These two are set for one who is connected.
  std::optional<net::Address> address;
  net::ConnectionStatistics connection;
};

/// One match, and the people and bots in it. It has no socket, clock or disk: datagrams and the
/// time go in, and datagrams and the next deadline come out. Start reading at `Room::advance`.
class Room {
 public:
  /// The match may be under way: its people then have the grace time to come back to their seats.
  Room(net::Time now, Match match, const RoomSettings& settings, const Log& log, RoomHooks hooks);

  /// Moves the joining client's connection in, or else leaves it alone and says why.
  std::optional<net::CloseReason> admit(net::Time now, JoiningClient& joining);
  /// Hands over the datagrams that have come since the last frame. See RoomClients::receive.
  void receive(const DatagramQueue& datagrams, net::Time not_before, const Worker& worker,
               net::DropCounts& drops) {
    clients_.receive(datagrams, not_before, pacer_, worker, drops);
  }
  /// Runs one frame if one is due.
  void advance(net::Time now, const Worker& worker);
  net::Time deadline() const { return finished() ? net::never : pacer_.deadline(); }
  /// The connections that it has let go of since the last call.
  std::vector<net::ConnectionId> take_released() { return clients_.take_released(); }
  shown::Room listing() const;
  /// Stops for good and tells the clients, which takes about a second at most. Nobody leaves the
  /// match, so one that is resumed still has all its seats.
  void close(const net::CloseReason& reason);
  /// Closes, and tells each client once, at once. It does not read the match, which may be broken.
  void abandon(net::Time now, const net::CloseReason& reason, const net::SendDatagram& send);
  /// Whether it has closed or failed, and has nobody left to tell.
  bool finished() const { return ending_ && clients_.empty(); }

  /// Everyone stays connected, and joins the new match under the same number. This also brings back
  /// a room that has halted or failed.
  void replace_match(net::Time now, Match match);
  /// Frees all seats before a match that has players of its own. The clients connect again, as
  /// after a restart of the server, and so find their seats in that match.
  void send_players_away();
  /// Adds an operator's command to those of the next tick.
  void operate(Operate command);
  void announce(const std::string& text) { clients_.announce(text); }
  /// Ends the connections of this identity, and frees its seats.
  void kick(const net::Identity& identity, const net::CloseReason& reason);
  /// A draining room takes back only those who have a seat.
  void set_draining(bool draining) { draining_ = draining; }

  // These three do what TickPacer's do, and tell the clients.
  void set_paused(bool paused);
  void step(std::uint32_t ticks);
  void set_speed(double speed);
  const TickPacer& pacer() const { return pacer_; }

  std::vector<Occupant> occupants();
  /// See Seats::take_holders.
  std::optional<std::vector<SeatHolder>> take_seat_holders() { return seats_.take_holders(); }
  /// Whether the ticks so far should go to the disk now, since somebody's saved data waits for
  /// that.
  bool take_flush_wish() { return saved_ && saved_->take_flush_wish(); }
  /// The total over all the connections that the room has had.
  std::uint64_t packets_lost();

  const Match& match() const { return *match_; }
  /// Why the match stands at its last good tick, if it does. It goes on once it is replaced.
  const std::optional<std::string>& halted() const { return halted_; }
  /// Whether a tick has failed and could not be undone.
  bool failed() const { return ending_ && ending_->code == net::CloseCode::room_failed; }
  const RoomStatistics& statistics() const { return statistics_; }

 private:
  void begin_match(net::Time now, const Match* old_match);
  bool takes_spectators() const {
    return settings_.spectators.value_or(match_->presentation().spectators);
  }
  std::optional<net::CloseReason> check_newcomer(const JoiningClient& joining) const;
  std::optional<net::CloseReason> seat_client(net::Time now, JoiningClient& joining);

  void record_lag(net::Time now, TickPacer::Lag lag);
  void publish_timeline();
  void serve_saved_players(net::Time now);
  void gather_commands(net::Time now);
  void tick(net::Time now);
  void handle_departures(net::Time now);
  void gather_choices(net::Time now);
  void gather_inputs(net::Time now);
  void check_joins();
  void report_problems(net::Time now, const Report& report);
  void halt(net::Time now, const std::string& reason);
  void fail(net::Time now, const std::string& reason);
  bool backlogged() const {
    return pacer_.stands_still() && commands_.size() >= max_paused_commands;
  }

  /// Joins and choices wait while a room is paused or halted. Past this many, more are refused.
  static constexpr std::size_t max_paused_commands = 8192;
  static constexpr std::size_t max_spectators = 256;

  RoomSettings settings_;
  Log log_;
  ThrottledLog join_log_;
  ThrottledLog fault_log_;
  ThrottledLog overload_log_;
  RoomHooks hooks_;
  std::unique_ptr<Match> match_;
  TickPacer pacer_;
  RoomClients clients_;
  Seats seats_;
  /// It is null unless the game saves players, and once the room has ended.
  std::unique_ptr<SavedPlayers> saved_;
  bool draining_ = false;
  bool players_were_sent_away_ = false;
  std::optional<net::CloseReason> ending_;

  /// What the clients were last told.
  shown::Timeline timeline_;
  std::uint64_t packets_lost_by_departed_ = 0;
  std::vector<Operate> operations_;
  std::vector<Command> commands_;
  Checkpoint checkpoint_;
  std::optional<std::string> halted_;
  RoomStatistics statistics_;
};

}  // namespace sametick::server
