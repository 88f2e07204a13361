#pragma once

#include <exception>
#include <memory>

#include "server/config/configuration.hpp"
#include "server/hall/mailbag.hpp"
#include "server/hall/reloader.hpp"
#include "server/hall/room_keeper.hpp"
#include "server/hall/tally.hpp"

namespace sametick::server {

/// A room as of its last turn.
struct RoomStatus {
  enum class State : std::uint8_t { loading, running, paused, resting, failed, closing, closed };

  State state = State::loading;
  shown::Room listing;
  std::uint64_t seed = 0;
  Tick tick;
  int tick_rate = 0;
  double speed = 1;
  std::uint32_t steps_owed = 0;
  std::size_t awake = 0;
  std::size_t sleeping = 0;
  /// It keeps giving up time.
  bool overloaded = false;
  bool recording = false;
  /// It should be recording, and the disk fails.
  bool recording_stopped = false;
  bool change_pending = false;
  /// Why it has failed.
  std::string failure;
  Tally tally;
};

std::string_view name_of(RoomStatus::State state);

class HostedRoom;

/// Something to do to a room, in its next turn.
struct Errand {
  /// Runs on a worker, and may throw.
  std::function<void(HostedRoom& room)> work;
  /// Runs on the hall's thread, once the room's status shows the work. It may be empty.
  std::function<void(const std::exception_ptr& failure)> done;
  std::exception_ptr failure;
};

/// What has come for a room since its last turn began.
struct Mail {
  Mailbag datagrams;
  std::vector<Entrant> entrants;
  std::vector<Errand> errands;
};

/// A Room with its files and its clock: it is loaded or recovered, recorded, measured and closed.
/// It is on one thread at a time, and may block that thread.
class HostedRoom {
 public:
  enum class Origin : std::uint8_t {
    configured,
    /// By an operator or a player, while the server runs.
    requested,
    /// Requested of an earlier server on the same data folder.
    saved,
  };

  /// What a turn leaves for the hall.
  struct Outcome {
    std::vector<std::pair<Entrant, net::CloseReason>> refusals;
    std::vector<net::ConnectionId> released;
    /// Set if it may have changed.
    std::optional<std::vector<std::string>> seated_ids;
    std::vector<Errand> errands;
  };

  /// Does no work until its first turn. The configuration and the writer must outlive it.
  HostedRoom(config::RoomPlan plan, Origin origin, const config::Configuration& configuration,
             DiskWriter& disk, const Log& log);

  /// Takes the mail, and leaves an empty one.
  void receive(Mail& mail) { std::swap(mail_, mail); }
  /// Deals with the mail and runs the frames that are due. Any failure ends this room alone.
  /// Returns when the hall should look at the outcome.
  net::Time take_turn(const SendDatagram& send);
  Outcome take_outcome() { return std::exchange(outcome_, {}); }
  net::Time deadline() const;
  const RoomStatus& status() const { return status_; }

  // ---- For errands

  /// Throws Denial if it has failed or is closing.
  Room& room();
  void change_map(const std::string& name);
  /// Starts a new match of the installed game, even in a room that has failed. Throws Error.
  void restart();
  /// Returns whether a change was pending, and has been adopted.
  bool adopt_change();
  /// Turns out those whose id or origin is among these.
  void evict(const std::set<std::string>& bans);
  void set_draining(bool draining);
  /// Closes it for the server's stop once its round is over or its people are gone.
  void stop_after_round();
  /// The next server on this data folder takes it up again.
  void stop();
  /// For good.
  void close(const std::string& reason);

 private:
  void read_clock() { now_ = std::chrono::steady_clock::now(); }
  void open(bool resumes);
  GameChoice choose_game() const;
  void read_mail();
  void run_frames(const SendDatagram& send);
  void watch_for_edits();
  void look_after();
  void report_overload();
  void end(const net::CloseReason& reason);
  void give_up(const std::exception& error);
  void update_status();
  Value round() const;

  config::RoomPlan plan_;
  Origin origin_;
  const config::Configuration& configuration_;
  DiskWriter& disk_;
  Log server_log_;
  Log log_;
  MatchHost host_;
  std::optional<Reloader> reloader_;
  std::optional<RoomKeeper> keeper_;
  /// Null until it has loaded, and once it has closed or broken.
  std::unique_ptr<Room> room_;

  Mail mail_;
  Outcome outcome_;
  RoomStatus status_;
  /// The latest time that the room has been told.
  net::Time now_;
  bool draining_ = false;
  std::optional<net::CloseReason> ending_;
  std::optional<Value> last_round_;
  net::Time next_edit_check_at_;
  net::Time close_at_ = net::never;
  net::Time next_chores_at_;
  Tick tick_at_chores_;
  std::uint64_t packets_lost_ = 0;
  net::TokenBucket lapses_{net::Rate::per_minute(6, 2)};
  net::TokenBucket overload_notices_{net::Rate::per_minute(1, 1)};
  net::Time overloaded_until_;
};

}  // namespace sametick::server
