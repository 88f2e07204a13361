#pragma once

#include <deque>

#include <sametick/client/client.hpp>

#include "protocol/transport/simulated_link.hpp"
#include "server/scheduler/room_opener.hpp"
#include "tests/rig/memory_storage.hpp"
#include "tests/rig/simulated_workers.hpp"
#include "tests/rig/wiretap.hpp"
#include "tests/rig/yard.hpp"

namespace sametick::testing {

using namespace std::chrono_literals;

/// A server for a Rig, beyond the usual one with a single room.
struct ServerSetup {
  /// The configured rooms, by name. A room that is made later plays the plain Yard.
  std::map<std::string, Yard> rooms;
  /// Changes the configuration, which starts as the default with those rooms.
  std::function<void(config::Configuration&)> configure;
  std::size_t workers = 2;
};

/// The real scheduler and real clients, on virtual time and simulated links.
class Rig {
  VirtualTime time_;

 public:
  /// It has a client or a wiretap, or neither once it has been killed.
  struct Peer {
    std::optional<client::Client> client;
    std::optional<Wiretap> tap;
    net::Address address;
    net::SimulatedLink up;
    net::SimulatedLink down;
    /// Of the addresses that its client was given, only the last has a server.
    std::size_t live_address = 0;

    client::Client* operator->() { return &*client; }
    void set_links(const net::LinkConditions& conditions) {
      up.conditions() = down.conditions() = conditions;
    }
  };

  /// These two have the one room that the settings name.
  explicit Rig(Match match, const server::RoomSettings& settings = {}, server::RoomHooks hooks = {},
               std::uint64_t seed = 1);
  explicit Rig(const Yard& yard = {}, const server::RoomSettings& settings = {})
      : Rig(yard.start(), settings) {}
  explicit Rig(const ServerSetup& setup);
  /// Has no server until one is started.
  explicit Rig(std::uint64_t seed);

  /// Without a seed in the options, each client gets one, and so a key, of its own.
  Peer& connect(client::Options options, const net::LinkConditions& links = {},
                const std::vector<client::ServerAddress>& addresses = {server_address});
  /// Connects, and runs until it plays. Throws if it does not.
  Peer& join(client::Options options, const net::LinkConditions& links = {});
  Peer& tap(const replication::JoinRequest& request, std::uint64_t seed);
  Peer& tap(net::Bytes request, std::uint64_t seed);

  void run_for(net::Duration duration);
  /// Whether the condition came true in time.
  bool run_until(const std::function<bool()>& condition, net::Duration limit = 20s);
  /// Until its status is final.
  const client::Status& outcome(Peer& peer, net::Duration limit = 90s);

  /// Ends the server without a word to anyone.
  void kill();
  // Each starts a server as a new process with the same key and storage would.
  void restart(const ServerSetup& setup);
  void restart(Match match, const server::RoomSettings& settings = {});
  using StartMatch = std::function<Match(const GameChoice& game, MatchHost host)>;
  /// The storage must outlast the server.
  void restart(config::Configuration configuration, server::Storage& other_storage,
               StartMatch start_match);
  /// Hands the server a datagram from nowhere in particular.
  void inject(const net::Datagram& datagram);

  /// Does an operator's work in a room's next turn, and runs until it is done. Throws what it
  /// throws.
  void in_room(const std::string& name, const std::function<void(server::LiveRoom&)>& work);
  server::RoomStatus status(const std::string& name) {
    return scheduler->room_status(name).value();
  }
  server::Overview overview() { return scheduler->overview(now); }
  server::Clock clock() {
    return [this] { return time_.read(); };
  }
  /// Makes the turn that is running take so much longer.
  void spend(net::Duration duration) { time_.spent += duration; }

  /// The world of `room`.
  World& world() { return *world_; }
  EntityId seat(Peer& peer) { return world_->seat(*peer->player_number()); }
  EntityId entity(Peer& peer) { return world_->controlled_by(seat(peer)); }
  /// How many lines of the log hold this text.
  std::size_t logged(std::string_view text) const;

  static inline const client::ServerAddress server_address{"192.0.2.1", 4747};

  net::Time& now = time_.now;
  net::KeyPair keys;
  MemoryStorage storage;
  /// The next server saves its players here, if it is set. It must outlast that server.
  players::PlayerStore* store = nullptr;
  /// The first of the configured rooms, until it closes.
  server::Room* room = nullptr;
  std::deque<Peer> peers;
  std::vector<std::string> log;

 private:
  /// The server is declared after all that it uses, and so is destroyed first.
  std::optional<config::Configuration> configuration_;
  std::optional<server::RoomEnvironment> environment_;

 public:
  std::optional<server::RoomScheduler> scheduler;
  std::optional<server::RoomOpener> opener;

 private:
  void start(config::Configuration configuration, StartMatch start_match, std::size_t workers,
             server::Storage& used_storage);
  Peer& add_peer(const net::LinkConditions& links);
  void exchange();
  void route(const net::Datagram& datagram);
  net::Time deadline();

  std::uint64_t seed_;
  SimulatedWorkers* workers_ = nullptr;
  World* world_ = nullptr;
  net::Randomness randomness_;
};

/// The state of that name, or unset.
Value field(const std::vector<Field>& fields, const Name& name);

}  // namespace sametick::testing
