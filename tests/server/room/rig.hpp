#pragma once

#include <deque>

#include <sametick/client/client.hpp>

#include "protocol/transport/simulated_link.hpp"
#include "server/room/room.hpp"
#include "server/room/server.hpp"
#include "tests/server/room/wiretap.hpp"
#include "tests/server/room/yard.hpp"

namespace sametick::testing {

using namespace std::chrono_literals;

/// The real server and real clients, on virtual time and simulated links.
class Rig {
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

  explicit Rig(Match match, const server::RoomSettings& settings = {},
               server::RoomObserver observer = {}, std::uint64_t seed = 1);
  explicit Rig(const Yard& yard = {}, const server::RoomSettings& settings = {})
      : Rig(yard.start(), settings) {}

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

  /// As a new process with the same key would.
  void restart(Match match, const server::RoomSettings& settings = {});
  /// Hands the server a datagram from nowhere in particular.
  void inject(const net::Datagram& datagram);

  World& world() { return *world_; }
  EntityId seat(Peer& peer) { return world_->seat(*peer->player_number()); }
  EntityId entity(Peer& peer) { return world_->controlled_by(seat(peer)); }
  /// How many lines of the log hold this text.
  std::size_t logged(std::string_view text) const;

  static inline const client::ServerAddress server_address{"192.0.2.1", 4747};

  net::Time now;
  net::KeyPair keys;
  std::optional<server::Room> room;
  /// Reset it to kill the server.
  std::optional<server::Server> server;
  std::deque<Peer> peers;
  std::vector<std::string> log;

 private:
  Peer& add_peer(const net::LinkConditions& links);
  void exchange();
  void route(const net::Datagram& datagram);
  net::Time deadline() const;

  std::uint64_t seed_;
  server::RoomObserver observer_;
  World* world_ = nullptr;
  net::Randomness randomness_;
};

/// The state of that name, or unset.
Value field(const std::vector<Field>& fields, const Name& name);

}  // namespace sametick::testing
