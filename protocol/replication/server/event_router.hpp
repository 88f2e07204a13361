#pragma once

#include <optional>

#include "protocol/replication/server/value_formatter.hpp"
#include "protocol/transport/connection.hpp"
#include "sim/screen/observer.hpp"

namespace sametick::replication {

/// The events of one frame, each put into words once, and sorted so that a client finds its own
/// without reading everybody's.
class EventRouter {
 public:
  /// A part of `recipients_`. It is unset for everyone, spectators too.
  using Addressing = std::optional<Report::Range>;
  struct Placed {
    shown::Event event;
    Addressing addressing;
    std::size_t bound_bytes = 0;
    /// The event's index among the game's events, if that and its place are all that there is to
    /// send.
    std::optional<std::uint16_t> spot;
  };

  /// Before the cache and the roster have been told of this report.
  void gather(const Report& report, const Presentation& presentation,
              const ValueFormatter& formatter);
  void end_frame();

  /// Queues the events without a place that are for this seat, in order.
  void send_unplaced(EntityId seat, net::Connection& connection) const;
  /// Replaces `found` with the placed events that a client sees, in order.
  void find_placed(const World& world, const screen::Observer& observer,
                   std::vector<const Placed*>& found) const;

 private:
  static constexpr std::size_t max_events_per_message = 256;

  /// A run of events for one audience.
  struct Batch {
    Addressing addressing;
    net::SharedBytes message;
  };

  void post(const Addressing& addressing, Events& run);
  std::span<const EntityId> seats_in(Report::Range range) const {
    return std::span(recipients_).subspan(range.first, range.count);
  }
  bool reaches(const Addressing& addressing, EntityId seat) const;

  std::vector<Batch> batches_;
  /// Those of all the frame's reports, end to end.
  std::vector<EntityId> recipients_;
  /// Indices of the batches: those to one or two seats, sorted by seat, and all the others.
  std::vector<std::pair<EntityId, std::size_t>> personal_;
  std::vector<std::size_t> general_;
  std::vector<Placed> placed_;
  /// Indices of the placed events, from north to south.
  std::vector<std::pair<Fixed, std::size_t>> by_row_;
};

}  // namespace sametick::replication
