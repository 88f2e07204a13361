#pragma once

#include <exception>
#include <memory>

#include "server/config/configuration.hpp"
#include "server/players/player_store.hpp"
#include "server/scheduler/reloader.hpp"
#include "server/scheduler/scheduled_room.hpp"
#include "server/storage/storage.hpp"

namespace sametick::server {

/// All that live rooms take from the process around them. It must outlive them.
struct RoomEnvironment {
  const config::Configuration& configuration;
  Storage& storage;
  Clock clock;
  Log log;
  /// See MatchHost. It may be empty.
  std::function<std::int64_t()> cpu_time_ms;
  /// Loads a game from wherever games are kept. Throws Error.
  std::function<Match(const GameChoice& game, MatchHost host)> start_match = sametick::start_match;
  /// Without it, no player is loaded or saved.
  players::PlayerStore* store = nullptr;
};

/// The life of a Room on a server: it is loaded or recovered, recorded, measured and closed.
class LiveRoom final : public ScheduledRoom {
 public:
  enum class Origin : std::uint8_t {
    configured,
    /// An operator or a player asked for it while this server ran.
    requested,
    /// It was requested of an earlier server with the same storage.
    saved,
  };

  /// How long a tick took, with its snapshots, and how long after it was due it began.
  struct TickTime {
    Tick tick;
    net::Duration took{};
    net::Duration delay{};
  };
  static constexpr std::size_t most_recent_ticks = 1024;

  /// Does no work until its first turn.
  LiveRoom(config::RoomPlan plan, Origin origin, const RoomEnvironment& environment);

  void take_turn(Turn& turn, const Worker& worker) override;
  net::Time deadline() const override;
  const RoomStatus& status() const override { return status_; }
  std::string password() const override { return plan_.settings.password; }
  void set_bans(Bans bans) override;
  void set_draining(bool draining) override;
  void stop_after_round() override;
  /// The next server with the same storage takes the room up again.
  void stop() override;

  // ---- What an operator's tasks call

  /// Throws RequestError if the room has failed or is closing.
  Room& room();
  const net::Ring<TickTime>& recent_ticks() const { return recent_ticks_; }
  void change_map(const std::string& name);
  /// As room(), and it also throws if the room has halted.
  Room& runnable_room();
  /// Starts a new match of the installed game, even in a room that has failed. Throws Error.
  void restart();
  /// Goes on with the game as it is installed now, if that differs or the room has halted, and
  /// returns whether it did. Throws Error if that game does not load, and RequestError if it cannot
  /// take the match or, unless `accepts_losses`, not all of it.
  bool adopt_change(bool accepts_losses = false);
  /// Goes on with the match of one of the room's recordings or, given no name, with the last that
  /// was displaced or set aside. Throws Error or RequestError, and then changes nothing.
  void restore(const std::string& recording);
  /// Closes the room for good.
  void close(const std::string& reason);

 private:
  void read_clock() { now_ = environment_.clock(); }

  // live_room_match.cpp has the ways in which the room comes by a match.
  void open();
  GameChoice choose_game() const;
  /// Makes the room, or replaces its match.
  void begin(Match match, FileStart start);
  void resume(RecoveredRoom recovered, const Match* installed);
  std::shared_ptr<saves::StoreLink> open_store(const Match& match);
  /// Whether a change of scripts would now leave the room's people waiting for the store.
  bool lacks_store() const;
  void adopt_if_due();
  void watch_for_edits();

  /// The same worker, but what it and its helpers send is counted, and their crashes are blamed on
  /// this room.
  Worker accounted(const Worker& worker);
  void read_inbox(Turn& turn, const Worker& worker);
  std::optional<net::CloseReason> admit(JoiningClient& joining);
  void run_frames(const Worker& worker);
  void flush_and_count();
  void close_if_done();
  void report_overload();
  void end(const net::CloseReason& reason);
  void give_up(const std::exception& error, Turn& turn, const net::SendDatagram& send);
  void update_status();
  bool is_resting() const { return room_->pacer().state() == TickPacer::State::resting; }

  config::RoomPlan plan_;
  Origin origin_;
  const RoomEnvironment& environment_;
  Log log_;
  MatchHost host_;
  std::optional<Reloader> reloader_;
  /// It is null if the room is not recorded.
  std::unique_ptr<RoomPersistence> persistence_;
  /// It is null until the game has loaded, and once the room has closed or broken.
  std::unique_ptr<Room> room_;

  RoomStatus status_;
  net::Ring<TickTime> recent_ticks_;
  CrashNote crash_note_;
  /// While a pending change is to be adopted unasked: the round that it waits for the end of.
  std::optional<std::int64_t> round_before_change_;
  /// The latest time that the room has been told.
  net::Time now_;
  Bans bans_;
  bool draining_ = false;
  std::optional<net::CloseReason> ending_;
  /// The round after which the room stops, once the server is stopping.
  std::optional<std::int64_t> last_round_;
  net::Time next_edit_check_at_;
  net::Time close_at_ = net::never;
  net::Time next_disk_check_at_ = net::never;
  net::Time next_flush_check_at_;
  Tick tick_at_flush_check_;
  std::uint64_t packets_lost_ = 0;
  net::TokenBucket tolerated_lapses_{net::Rate::per_minute(6, 2)};
  net::TokenBucket overload_notices_{net::Rate::per_minute(1, 1)};
  net::Time overloaded_until_;
};

/// Makes an operator's work into that of a RoomTask, which fails with RequestError in a room that
/// is not live.
std::function<void(ScheduledRoom&)> on_live_room(std::function<void(LiveRoom&)> work);

}  // namespace sametick::server
