#include "protocol/transport/sent_packets.hpp"

namespace sametick::net {
namespace {

/// Time for a quiet peer's next few keep-alives, any of which would bring a verdict.
constexpr Duration quiet_peer_allowance = std::chrono::milliseconds(1000);

}  // namespace

SentPackets::SentPackets(Sequence first)
    : first_(first), front_(first), oldest_open_(first), acked_end_(first) {}

std::optional<Sequence> SentPackets::newest_of(const AckField& ack) const {
  const auto age = static_cast<std::uint16_t>(next() - 1 - ack.newest);
  if (age >= next() - first_) return std::nullopt;
  return next() - 1 - age;
}

std::optional<SentPackets::Sample> SentPackets::sample(Time now, Sequence newest,
                                                       const AckField& ack) const {
  if (newest < std::max(acked_end_, front_) || ack.delay_ms == max_ack_delay_ms) {
    return std::nullopt;
  }
  const Time sent_at = packets_[newest - front_].sent_at;
  return Sample{sent_at,
                std::max(now - sent_at - std::chrono::milliseconds(ack.delay_ms), Duration{})};
}

Time SentPackets::deadline(const RoundTrip& round_trip) const {
  if (outstanding() == 0) return never;
  return packets_[oldest_open_ - front_].sent_at + round_trip.smoothed() +
         reordering_margin(round_trip) + quiet_peer_allowance;
}

Duration SentPackets::reordering_margin(const RoundTrip& round_trip) {
  return std::chrono::milliseconds(10) + round_trip.smoothed() / 8 + 3 * round_trip.jitter();
}

}  // namespace sametick::net
