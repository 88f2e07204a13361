#pragma once

#include <optional>

#include "protocol/transport/datagram.hpp"
#include "protocol/transport/noise.hpp"

// A connection's datagram. Numbers are little-endian; sizes are in bytes.
//
//   header     06 connection:4 sequence:2       in the clear, as associated data
//   lead       1: the ack bitmap's size in bits 0-5, the number of frames in bits 6-7
//   ack        newest:2 delay:1 bitmap          absent if the bitmap's size is 0
//   frames     each type:1 size:2 body
//   payload    all that is left
//   tag        16

namespace sametick::net {

inline constexpr std::size_t header_bytes = 7;
inline constexpr std::size_t max_ack_bitmap_bytes = 32;
/// An ack's delay stops here, and then means "at least".
inline constexpr std::uint8_t max_ack_delay_ms = 255;
/// A packet's size beyond its payload, with the usual two bytes of bitmap.
inline constexpr std::size_t usual_overhead_bytes = header_bytes + 1 + 5 + tag_bytes;
/// A fragment's size beyond its data.
inline constexpr std::size_t fragment_overhead_bytes = 7;

using ChallengeToken = std::array<std::uint8_t, 8>;

struct AckField {
  std::uint16_t newest = 0;
  /// How long ago `newest` arrived.
  std::uint8_t delay_ms = 0;
  /// Bit n, counted from the low bit of the first byte, is set if packet `newest - n` arrived.
  ByteView bitmap;
};

/// A piece of the stream of reliable messages.
struct FragmentFrame {
  std::uint32_t offset = 0;
  ByteView data;
};

struct CloseFrame {
  std::uint8_t code = 0;
  ByteView text;
};

/// What lies behind the encryption. At most three of the frames may be present.
struct Contents {
  std::optional<AckField> ack;
  std::optional<FragmentFrame> fragment;
  std::optional<ChallengeToken> challenge;
  std::optional<ChallengeToken> answer;
  std::optional<CloseFrame> close;
  ByteView payload;

  /// The size of the datagram that would carry this.
  std::size_t datagram_bytes() const;
};

struct Header {
  ConnectionId id{};
  std::uint16_t sequence = 0;
};

/// Nothing if the datagram is of another type or too short to be a packet.
std::optional<Header> read_header(ByteView datagram);

/// The result points into `plain`.
std::optional<Contents> read_contents(ByteView plain);

/// Returns the size written.
std::size_t write_contents(const Contents& contents, std::span<std::uint8_t> plain);

/// Where a packet's plain bytes go before `seal_packet`.
std::span<std::uint8_t> plain_room(Datagram& datagram);

/// Adds the header and encrypts the first `plain_bytes` of `plain_room` where they are.
void seal_packet(const Secret& key, ConnectionId id, Sequence sequence, std::size_t plain_bytes,
                 Datagram& datagram);

/// Decrypts a datagram that has a header and is not oversized.
std::optional<ByteView> open_packet(const Secret& key, Sequence sequence, ByteView datagram,
                                    std::span<std::uint8_t, max_datagram_bytes> plain);

}  // namespace sametick::net
