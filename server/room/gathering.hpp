#pragma once

#include <memory>
#include <unordered_map>

#include "protocol/replication/viewer.hpp"
#include "server/room/log.hpp"
#include "server/room/venue.hpp"

namespace sametick::server {

struct GatheringSettings {
  replication::BroadcastSettings broadcast;
  net::Rate chat = net::Rate::per_second(1, 5);
  /// Choices, and requests to a recording.
  net::Rate requests = net::Rate::per_second(15, 30);
};

/// The clients to whom one world is shown: their connections, views and chat. It does not know what
/// steps the world, so a live match and a recording are served alike.
class Gathering {
 public:
  struct Guest {
    net::Connection connection;
    replication::Viewer viewer;
    std::string name;
    net::Identity identity;
    /// Unset for a spectator.
    std::optional<PlayerNumber> player;
    net::TokenBucket chat;
    net::TokenBucket requests;
    net::TokenBucket notices;
  };

  /// A choice or a playback request, within the guest's rate. Nothing else about it is checked.
  struct Request {
    net::ConnectionId from{};
    replication::ClientMessage message;
  };

  struct Departure {
    net::ConnectionId id{};
    std::string name;
    std::optional<PlayerNumber> player;
    net::Ending ending;
  };

  /// The world and the presentation must stay where they are until the broadcast is restarted.
  Gathering(std::string room, const World& world, const Presentation& presentation,
            const GatheringSettings& settings, Log log);

  /// Tell it of each step, and of a world that was loaded or replaced.
  replication::Broadcast& broadcast() { return broadcast_; }

  /// Moves the entrant's connection in.
  void admit(Entrant& entrant, std::string name, std::optional<PlayerNumber> player);
  /// A hint that a datagram of this connection's comes next.
  void expect(net::ConnectionId id);
  /// `since_tick` is how long ago the world's last tick was due, in ticks.
  std::optional<net::Drop> handle_datagram(net::Time now, net::ConnectionId id,
                                           const net::Datagram& datagram, double since_tick);

  /// Shows everyone the world as it is now, and sends all else that is due.
  void send_frame(net::Time now, const SendDatagram& send);
  /// Only sends what is due, and does not read the world.
  void send_due(net::Time now, const SendDatagram& send);

  // Each gives what has happened since it was last called.
  std::vector<Request> take_requests() { return std::exchange(requests_, {}); }
  std::vector<Departure> take_departures();
  std::vector<net::ConnectionId> take_released() { return std::exchange(released_, {}); }

  /// Null once its connection has been released.
  Guest* find(net::ConnectionId id);
  void announce(const std::string& text);
  /// A notice to one guest, unless it has had many lately.
  static void tell(net::Time now, Guest& guest, const std::string& text);
  void close_all(const net::CloseReason& reason);

  template <typename Visit>
  void for_each(Visit&& visit) {
    for (const auto& guest : guests_) visit(*guest);
  }
  std::size_t spectators() const { return spectators_; }
  bool empty() const { return guests_.empty() && parting_.empty(); }

 private:
  void flush(Guest& guest, net::Time now, const SendDatagram& send);
  void see_off_parting(net::Time now, const SendDatagram& send);
  void take_message(net::Time now, Guest& guest, replication::ClientMessage message);
  void say(net::Time now, const Guest& speaker, const replication::Say& say);

  std::string room_;
  GatheringSettings settings_;
  ThrottledLog chat_log_;
  replication::Broadcast broadcast_;
  std::vector<std::unique_ptr<Guest>> guests_;
  /// Those whose connections have ended, and still have a goodbye to send.
  std::vector<std::unique_ptr<Guest>> parting_;
  std::unordered_map<net::ConnectionId, Guest*> by_id_;
  std::size_t spectators_ = 0;
  std::vector<Request> requests_;
  std::vector<net::ConnectionId> released_;
  net::PayloadBuffer buffer_;
  net::Datagram outgoing_;
  replication::InputPacket inputs_;
};

}  // namespace sametick::server
