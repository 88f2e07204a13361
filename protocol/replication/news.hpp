#pragma once

#include <array>

#include "protocol/replication/outlook.hpp"
#include "protocol/replication/wording.hpp"
#include "protocol/transport/connection.hpp"

namespace sametick::replication {

/// The events of one frame, each put into words once, and sorted so that a viewer finds its own
/// without reading everybody's.
class News {
 public:
  struct Addressing {
    Audience audience;
    EntityId subject;
    /// For the audience "owner", which is worked out at once: its subject may just have died.
    std::array<std::optional<PlayerNumber>, 2> owners;

    friend bool operator==(const Addressing&, const Addressing&) = default;
  };

  struct Placed {
    shown::Event event;
    Addressing addressing;
    std::size_t bound_bytes = 0;
    /// Its index among the game's events, if that and its place say all of it.
    std::optional<std::uint16_t> spot;
  };

  /// Before the scene and the roster have been told of this report.
  void gather(const Report& report, const Presentation& presentation, const Wording& wording);
  void end_frame();

  /// Queues the events without a place that are for this seat, in order.
  void send_certain(const World& world, EntityId seat, net::Connection& connection) const;
  /// Replaces `found` with the placed events that a viewer sees, in order.
  void find_placed(const World& world, const Outlook& outlook,
                   std::vector<const Placed*>& found) const;

 private:
  static constexpr std::size_t max_events_per_message = 256;

  /// A run of events for one audience.
  struct Letter {
    Addressing addressing;
    net::SharedBytes message;
  };

  void post(const Addressing& addressing, Events& run);

  std::vector<Letter> letters_;
  /// Indices of the letters: those to owners, sorted by player, and all the others.
  std::vector<std::pair<PlayerNumber, std::size_t>> personal_;
  std::vector<std::size_t> general_;
  std::vector<Placed> placed_;
  /// Indices of the placed events, from north to south.
  std::vector<std::pair<Fixed, std::size_t>> by_row_;
};

}  // namespace sametick::replication
