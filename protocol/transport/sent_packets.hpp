#pragma once

#include <optional>

#include "protocol/transport/packet.hpp"
#include "protocol/transport/ring.hpp"
#include "protocol/transport/round_trip.hpp"

namespace sametick::net {

/// No more packets than this wait for a verdict: one more, and the oldest counts as lost.
inline constexpr std::size_t max_packets_in_flight = 1024;

struct SentPacket {
  Time sent_at{};
  std::uint64_t fragment_offset = 0;
  std::uint16_t fragment_bytes = 0;
  std::uint16_t bytes = 0;
  bool has_payload = false;
  bool judged = false;
  bool acked = false;
};

/// Gives each sent packet one verdict. Its functions take a judge, and call `on_verdict(sequence,
/// packet)` as soon as that is known, and `on_settled(packet)` later, in the order of sending.
class SentPackets {
 public:
  struct Sample {
    Time sent_at;
    Duration round_trip;
  };

  explicit SentPackets(Sequence first);

  void prefetch() const { packets_.prefetch(); }
  Sequence next() const { return front_ + packets_.size(); }
  /// How many packets have left since the newest that was acked.
  Sequence unanswered() const { return next() - acked_end_; }
  /// How many packets have left since the oldest that has no verdict.
  Sequence outstanding() const { return next() - oldest_open_; }

  /// The packet that an ack calls its newest. Nothing if no such packet was sent.
  std::optional<Sequence> newest_of(const AckField& ack) const;

  /// What an ack says of the round trip. Ask before `on_ack`.
  std::optional<Sample> sample(Time now, Sequence newest, const AckField& ack) const;

  /// When the oldest open packet is given up even if no ack comes at all.
  Time deadline(const RoundTrip& round_trip) const;

  template <typename Judge>
  void add(const SentPacket& packet, const Judge& judge) {
    if (outstanding() == max_packets_in_flight) give_up_oldest(judge);
    if (packets_.size() == max_packets_in_flight) {
      packets_.pop();
      ++front_;
    }
    packets_.push(packet);
  }

  template <typename Judge>
  void on_ack(Sequence newest, const AckField& ack, const RoundTrip& round_trip,
              const Judge& judge) {
    acked_end_ = std::max(acked_end_, newest + 1);
    if (newest < front_) return;
    // Whatever left before this moment would, on an even path, have arrived when the ack was made.
    const Time horizon = at(newest).sent_at + std::chrono::milliseconds(ack.delay_ms);
    const Duration margin = reordering_margin(round_trip);
    for (Sequence sequence = oldest_open_; sequence < next(); ++sequence) {
      SentPacket& packet = at(sequence);
      const Sequence bit = newest - sequence;
      const bool covered = sequence <= newest && bit / 8 < ack.bitmap.size();
      const bool acked = covered && (ack.bitmap[bit / 8] >> (bit % 8) & 1) != 0;
      // Outside the bitmap, the packet or an earlier ack of it may still be on its way.
      const bool overdue = horizon - packet.sent_at > (covered ? margin : 2 * margin + tick_slack);
      if (sequence > newest && !overdue) break;
      if (packet.judged || !(acked || overdue)) continue;
      packet.judged = true;
      packet.acked = acked;
      judge.on_verdict(sequence, packet);
    }
    advance(judge);
  }

  template <typename Judge>
  void give_up_oldest(const Judge& judge) {
    SentPacket& packet = at(oldest_open_);
    packet.judged = true;
    judge.on_verdict(oldest_open_, packet);
    advance(judge);
  }

 private:
  /// A peer that reads its socket once a tick may ack while a packet waits there.
  static constexpr Duration tick_slack = std::chrono::milliseconds(40);

  static Duration reordering_margin(const RoundTrip& round_trip);
  SentPacket& at(Sequence sequence) { return packets_[sequence - front_]; }

  template <typename Judge>
  void advance(const Judge& judge) {
    while (oldest_open_ < next() && at(oldest_open_).judged) judge.on_settled(at(oldest_open_++));
    for (; front_ < oldest_open_ && front_ + 1 < acked_end_; ++front_) packets_.pop();
  }

  /// A packet stays, judged or not, until a later one is acked: on a path slower than the deadline,
  /// its late ack is the only way to learn the round trip.
  Ring<SentPacket> packets_;
  Sequence first_;
  Sequence front_;
  Sequence oldest_open_;
  /// One past the newest packet that was acked.
  Sequence acked_end_;
};

}  // namespace sametick::net
