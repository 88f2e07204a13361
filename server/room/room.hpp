#pragma once

#include <memory>

#include "server/room/gathering.hpp"
#include "server/room/seats.hpp"
#include "sim/script/match.hpp"

namespace sametick::server {

struct RoomSettings {
  std::string name = "main";
  /// Empty for none.
  std::string password;
  /// Of wrong passwords, for each address.
  net::Rate guesses = net::Rate::per_minute(6, 5);
  /// As many of these as the people leave room for. The match's setup has the number of seats.
  std::size_t bots = 0;
  /// Zero turns spectators off.
  std::size_t max_spectators = 256;
  /// How long a player whose connection is lost keeps seat and entity.
  net::Duration grace = std::chrono::seconds(30);
  /// A room that is further behind than this gives up the lost time, and so slows down.
  net::Duration max_catch_up = std::chrono::milliseconds(250);
  /// Whether a room with no people and no seat kept for any stands still, bots and all.
  bool rests_when_empty = false;
  GatheringSettings gathering;
};

/// For whoever records a room. Any of them may be empty.
struct RoomObserver {
  /// Before the first step of the room's first match, and of each that replaces it.
  std::function<void(const Match& match)> on_match;
  /// After every step, with the commands that it consumed.
  std::function<void(const Match& match, std::span<const Command> commands, const Report& report)>
      on_step;
  /// Once for a match whose scripts keep state of their own: its recording cannot be trusted.
  std::function<void(const std::string& finding)> on_hidden_state;
  /// A step was left half done, and the match is over. Its world must not be saved.
  std::function<void(const std::string& reason)> on_failure;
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

/// One match, and the people and bots in it. `Room::tick` is the whole of it.
class Room final : public Venue {
 public:
  /// The match may be under way: its people then have the grace time to come back to their seats.
  Room(net::Time now, Match match, const RoomSettings& settings, const Log& log = log_nothing,
       RoomObserver observer = {});

  std::optional<net::CloseReason> admit(net::Time now, Entrant& entrant) override;
  std::optional<net::Drop> handle_datagram(net::Time now, net::ConnectionId id,
                                           const net::Datagram& datagram) override;
  void advance(net::Time now, const SendDatagram& send) override;
  net::Time deadline() const override;
  std::vector<net::ConnectionId> take_released() override { return gathering_.take_released(); }
  shown::Room listing() const override;
  /// Nobody leaves the match, so one that is resumed still has all its seats.
  void close(net::Time now, const net::CloseReason& reason) override;
  bool finished() const override { return ending_ && gathering_.empty(); }

  /// Everyone stays connected, and joins the new match under the same number. This also brings back
  /// a room that has failed.
  void replace_match(net::Time now, Match match);
  /// Goes into the next tick's commands.
  void operate(Operate command);
  void expect(net::ConnectionId id) { gathering_.expect(id); }
  void announce(const std::string& text) { gathering_.announce(text); }
  /// Ends the connections of this identity, and frees its seats.
  void kick(const net::Identity& identity, const net::CloseReason& reason);
  /// A draining room takes back only those who have a seat.
  void set_draining(bool draining) { draining_ = draining; }

  // These three change when ticks run, and never what a tick does.
  void set_paused(bool paused);
  /// Pauses, once this many more ticks have run as fast as they can.
  void step(std::uint32_t ticks);
  /// 1 is the game's own rate.
  void set_speed(double speed);
  const shown::Timeline& timeline() const { return timeline_; }
  std::uint32_t steps_owed() const { return steps_owed_; }
  /// Empty, and with no deadline until someone comes or an operator acts.
  bool resting() const { return resting_ && !ending_; }

  std::vector<Occupant> occupants();
  /// Of the people who have seats, sorted.
  std::vector<std::string> seated_ids();
  /// Over all the connections that it has had.
  std::uint64_t packets_lost();

  const Match& match() const { return *match_; }
  bool failed() const { return ending_ && ending_->code == net::CloseCode::room_failed; }
  const RoomStatistics& statistics() const { return statistics_; }

 private:
  void begin_match(net::Time now);
  std::optional<net::CloseReason> check_entrant(net::Time now, const Entrant& entrant);
  std::optional<net::CloseReason> seat_entrant(net::Time now, Entrant& entrant);

  void keep_pace(net::Time now);
  void wake();
  void gather_commands(net::Time now);
  void tick(net::Time now);
  void see_off_departures(net::Time now);
  void gather_choices(net::Time now);
  void gather_inputs(net::Time now);
  void check_joins();
  void report_problems(net::Time now, const Report& report);
  void fail(net::Time now, const std::string& reason);
  net::Time due_at(std::int64_t ticks) const;
  bool backlogged() const { return timeline_.paused && commands_.size() >= max_paused_commands; }

  /// Joins and choices wait while a room is paused. Past this many, more are refused.
  static constexpr std::size_t max_paused_commands = 8192;

  RoomSettings settings_;
  Log log_;
  ThrottledLog door_log_;
  ThrottledLog fault_log_;
  ThrottledLog overload_log_;
  RoomObserver observer_;
  std::unique_ptr<Match> match_;
  Gathering gathering_;
  Seats seats_;
  net::RateLimiter<net::Address> guesses_;
  bool draining_ = false;
  std::optional<net::CloseReason> ending_;

  /// Ticks are due at whole multiples of the period after this, so that errors do not add up.
  net::Time paced_from_;
  std::int64_t paced_ticks_ = 0;
  /// The next frame is due at once, and the pace counts from then.
  bool waking_ = false;
  bool resting_ = false;
  net::Time last_frame_at_;
  shown::Timeline timeline_;
  std::uint32_t steps_owed_ = 0;
  std::uint64_t packets_lost_by_departed_ = 0;
  std::vector<Operate> operations_;
  std::vector<Command> commands_;
  bool hidden_state_found_ = false;
  RoomStatistics statistics_;
};

}  // namespace sametick::server
