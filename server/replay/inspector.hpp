#pragma once

#include <map>

#include "server/room/room_clients.hpp"
#include "sim/replay/wording.hpp"

namespace sametick::server {

/// Tells each viewer of a recording the fields of the entity that they have picked.
class Inspector {
 public:
  /// The worlds must outlive it. With a recorded one, the fields that differ have both values.
  Inspector(const replay::Header& header, const World& world, const World* recorded)
      : wording_(header), world_(world), recorded_(recorded) {}

  void take(net::ConnectionId viewer, const shown::InspectRequest& request);
  /// Sends what has changed. Call it in each frame.
  void send(RoomClients& clients);

 private:
  struct Viewer {
    EntityId entity;
    /// The tick that `sent` is of.
    std::optional<Tick> tick;
    shown::Inspection sent;
  };

  EntityId neighbour(EntityId id, int way) const;
  shown::Inspection inspect(EntityId id) const;

  replay::Wording wording_;
  const World& world_;
  const World* recorded_;
  std::map<net::ConnectionId, Viewer> viewers_;
};

}  // namespace sametick::server
