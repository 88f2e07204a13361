#pragma once

#include <map>
#include <set>

#include "server/hall/hosted_room.hpp"
#include "server/hall/worker_pool.hpp"
#include "server/room/front.hpp"

namespace sametick::server {

/// A whole server at one moment.
struct Overview {
  enum class Phase : std::uint8_t { starting, serving, draining, stopping };

  Phase phase{};
  /// Empty while ticks advance, and otherwise what is wrong.
  std::string trouble;
  /// If not, nothing below is known.
  bool answered = true;
  /// In the order in which they were opened.
  std::vector<RoomStatus> rooms;
  /// Counts the rooms that have closed too.
  Tally tally;
};

std::string_view name_of(Overview::Phase phase);

/// Many rooms behind one port.
///
/// All of it belongs to the thread that reads the socket, which never waits for a room or a disk. A
/// datagram goes into its room's mail, with no lock. When a room is due, it goes to a worker with
/// that mail, and it comes back with its status and its next deadline.
class Hall {
 public:
  /// Called on this thread once a room has loaded, or with the reason why it has not.
  using Done = std::function<void(const std::exception_ptr& failure)>;

  /// `wake` may be called on any thread, and must bring about a call of `advance`. The references
  /// must outlive this.
  Hall(const config::Configuration& configuration, const net::KeyPair& keys,
       const net::UdpSocket& socket, DiskWriter& disk, const Log& log, std::function<void()> wake);

  /// Opens the rooms of the configuration and those that were saved. If one of the former does not
  /// load, `done` is told, and the hall stops.
  void start(Done done);

  void handle_datagram(net::Time now, const net::Datagram& datagram, const SendDatagram& send);
  /// Takes back the rooms whose turns are over, and hands out those that are due.
  void advance(net::Time now, const SendDatagram& send);
  /// Call it after each `advance`.
  net::Time deadline();

  // After any of these, call `advance` soon. Those that name a room throw Denial.

  void open_room(config::RoomPlan plan, Done done);
  void send_errand(const std::string& room, Errand errand);
  /// An error in one room's work is passed over.
  void tell_rooms(const std::function<void(HostedRoom&)>& work);
  /// Also turns out those who are here.
  void set_bans(const std::set<std::string>& targets);
  /// A draining server takes back only those who have a seat.
  void set_draining(bool draining);
  /// Drains, and stops once every round is over or the time is up. The earliest limit holds.
  void stop_within(net::Time now, net::Duration limit);

  Overview overview(net::Time now) const;
  std::optional<RoomStatus> room_status(const std::string& room) const;
  std::vector<std::string> room_names() const;
  Overview::Phase phase() const;
  bool is_ending() const { return stop_at_ != net::never; }
  bool finished() const { return stopping_ && slots_.empty(); }
  /// It stopped because every room had failed.
  bool failed() const { return failed_; }

 private:
  using RoomId = Front::RoomId;

  struct Slot {
    /// A worker's while `out_since` is set.
    std::unique_ptr<HostedRoom> room;
    WorkerPool::Job job;
    std::optional<net::Time> out_since;
    net::Time due = net::never;
    Mail mail;
    RoomStatus status;
    std::size_t connections = 0;
    /// Its game is watched, so it may come back after a failure.
    bool watched = false;
  };

  RoomId add_room(config::RoomPlan plan, HostedRoom::Origin origin, Done done);
  std::variant<RoomId, net::CloseReason> make_room_for(net::Time now, const Entrant& entrant);
  void schedule(RoomId id, Slot& slot, net::Time due);
  void take_back(net::Time now, RoomId id, const SendDatagram& send);
  void hand_out(net::Time now);
  void list(RoomId id, const Slot& slot);
  void remove(net::Time now, RoomId id, const SendDatagram& send);
  void stop_if_all_failed(net::Time now);
  void stop();
  SendDatagram counting(const SendDatagram& send);

  const config::Configuration& configuration_;
  DiskWriter& disk_;
  Log log_;
  Front front_;
  net::RateLimiter<net::Address> demands_;
  std::uint32_t next_id_ = 0;
  std::unordered_map<RoomId, Slot> slots_;
  std::map<std::string, RoomId> names_;
  /// The rooms that are here and have a deadline.
  std::set<std::pair<net::Time, RoomId>> schedule_;
  net::Time handed_out_at_;
  std::vector<WorkerPool::Job*> jobs_;
  /// The front's, and that of rooms which are gone.
  Tally tally_;
  std::size_t still_to_start_ = 0;
  bool started_ = false;
  bool draining_ = false;
  net::Time stop_at_ = net::never;
  bool stopping_ = false;
  bool failed_ = false;
  /// Last, so that its threads end before the rooms do.
  WorkerPool pool_;
};

}  // namespace sametick::server
