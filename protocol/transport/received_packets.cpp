#include "protocol/transport/received_packets.hpp"

#include <algorithm>

namespace sametick::net {
namespace {

constexpr Sequence no_news = ~Sequence{0};
constexpr std::size_t min_ack_bitmap_bytes = 2;
/// A burst is acked as it comes, long before it can push anything out of the window.
constexpr std::uint32_t max_arrivals_per_ack = 16;
/// Longer than a tick at 30 Hz, so that the ack usually rides with a payload.
constexpr Duration urgent_ack_delay = std::chrono::milliseconds(40);

template <std::size_t Words>
void shift_up(std::array<std::uint64_t, Words>& bits, std::uint64_t count) {
  const std::uint64_t whole = count / 64;
  const std::uint64_t part = count % 64;
  for (std::size_t word = Words; word-- > 0;) {
    const std::uint64_t high = word >= whole ? bits[word - whole] << part : 0;
    const std::uint64_t low = word > whole && part > 0 ? bits[word - whole - 1] >> (64 - part) : 0;
    bits[word] = high | low;
  }
}

}  // namespace

ReceivedPackets::ReceivedPackets(Sequence first) : expected_(first) { oldest_news_.fill(no_news); }

bool ReceivedPackets::is_fresh(Sequence sequence) const {
  if (sequence >= expected_) return true;
  const Sequence age = expected_ - 1 - sequence;
  return age < window && (bits_[age / 64] >> (age % 64) & 1) == 0;
}

void ReceivedPackets::record(Time now, Sequence sequence, bool urgent) {
  // The sooner the peer hears of a gap, the sooner it makes up for what was lost.
  urgent |= sequence > expected_;
  if (sequence >= expected_) {
    shift_up(bits_, sequence + 1 - expected_);
    expected_ = sequence + 1;
    newest_at_ = now;
  }
  const Sequence age = expected_ - 1 - sequence;
  bits_[age / 64] |= std::uint64_t{1} << (age % 64);
  oldest_news_[0] = std::min(oldest_news_[0], sequence);
  if (urgent) ack_due_ = std::min(ack_due_, now + urgent_ack_delay);
  if (++arrivals_since_ack_ >= max_arrivals_per_ack) ack_due_ = now;
}

std::optional<AckField> ReceivedPackets::take_ack(Time now, Bitmap& room) {
  if ((bits_[0] & 1) == 0) return std::nullopt;
  const Sequence newest = expected_ - 1;
  const Sequence oldest = *std::min_element(oldest_news_.begin(), oldest_news_.end());
  const std::size_t size = std::clamp<Sequence>((newest - std::min(oldest, newest)) / 8 + 1,
                                                min_ack_bitmap_bytes, room.size());
  for (std::size_t index = 0; index < size; ++index) {
    room[index] = static_cast<std::uint8_t>(bits_[index / 8] >> (index % 8 * 8));
  }
  std::copy_backward(oldest_news_.begin(), oldest_news_.end() - 1, oldest_news_.end());
  oldest_news_[0] = no_news;
  arrivals_since_ack_ = 0;
  ack_due_ = never;

  const std::int64_t delay_ms = (now - newest_at_) / std::chrono::milliseconds(1);
  return AckField{.newest = static_cast<std::uint16_t>(newest),
                  .delay_ms = static_cast<std::uint8_t>(
                      std::clamp<std::int64_t>(delay_ms, 0, max_ack_delay_ms)),
                  .bitmap = std::span(room).first(size)};
}

}  // namespace sametick::net
