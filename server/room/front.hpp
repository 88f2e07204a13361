#pragma once

#include <map>
#include <unordered_map>

#include "protocol/transport/listener.hpp"
#include "server/room/log.hpp"
#include "server/room/venue.hpp"

namespace sametick::server {

/// The one way in, for all the rooms behind a port: answers handshakes and requests for the list of
/// rooms, and says which room each other datagram is for. It never calls a room, so rooms may be on
/// other threads.
class Front {
 public:
  enum class RoomId : std::uint32_t {};

  /// Give the room either the entrant, or else the datagram.
  struct Delivery {
    RoomId room{};
    net::ConnectionId connection{};
    std::optional<Entrant> entrant;
  };

  Front(const net::KeyPair& keys, net::Randomness randomness, const net::ListenerSettings& settings,
        const Log& log);

  /// Adds a room, or brings what is said of it up to date.
  void list_room(RoomId room, shown::Room listing) { rooms_[room] = std::move(listing); }
  /// Its connections are still routed to it until they are released.
  void unlist_room(RoomId room) { rooms_.erase(room); }
  /// From now on, every entrant is refused for this reason.
  void close(const net::CloseReason& reason) { closed_ = reason; }

  std::optional<Delivery> route(net::Time now, const net::Datagram& datagram,
                                const SendDatagram& send);
  /// For an entrant that its room did not take.
  void refuse(net::Time now, Entrant entrant, net::CloseReason reason, const SendDatagram& send);
  void release(net::ConnectionId id);
  /// For a datagram that its room dropped.
  void count(net::Drop drop) { drops_.add(drop); }

  /// Goes on with the lists of rooms, and now and then logs what was dropped.
  void advance(net::Time now, const SendDatagram& send);
  net::Time deadline() const;

  const net::DropCounts& drops() const { return drops_; }
  std::size_t connection_count() const { return listener_.connection_count(); }

 private:
  /// A connection that only fetches the list of rooms.
  struct Enquiry {
    net::Connection connection;
    net::Time ends_at;
  };

  static constexpr std::size_t max_enquiries = 256;

  std::optional<Delivery> receive(net::Time now, net::Admission admission,
                                  const SendDatagram& send);
  void answer_enquiry(net::Time now, Entrant entrant, const SendDatagram& send);
  std::optional<RoomId> find_room(const replication::JoinRequest& request) const;
  std::string unknown_room_text(const std::string& name) const;
  void log_drops(net::Time now);

  net::Listener listener_;
  Log log_;
  ThrottledLog version_log_;
  std::map<RoomId, shown::Room> rooms_;
  std::unordered_map<net::ConnectionId, RoomId> routes_;
  std::map<net::ConnectionId, Enquiry> enquiries_;
  std::optional<net::CloseReason> closed_;
  net::DropCounts drops_;
  net::DropCounts logged_drops_;
  net::Time next_summary_at_{};
};

}  // namespace sametick::server
