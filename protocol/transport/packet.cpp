#include "protocol/transport/packet.hpp"

#include "protocol/transport/close.hpp"
#include "protocol/transport/wire.hpp"

namespace sametick::net {
namespace {

constexpr std::uint8_t packet_type = 6;
constexpr std::size_t lead_bytes = 1;
constexpr std::size_t ack_head_bytes = 3;
constexpr std::size_t frame_head_bytes = 3;
constexpr unsigned frame_count_shift = 6;

static_assert(header_bytes + lead_bytes + ack_head_bytes + max_ack_bitmap_bytes +
                  max_payload_bytes + tag_bytes <=
              max_datagram_bytes);

enum FrameType : std::uint8_t { fragment_frame = 1, challenge_frame, answer_frame, close_frame };

bool read_token(WireReader body, std::optional<ChallengeToken>& token) {
  if (token || body.rest().size() != sizeof(ChallengeToken)) return false;
  token = body.array<sizeof(ChallengeToken)>();
  return true;
}

bool read_frame(WireReader& reader, Contents& contents) {
  const auto type = reader.number<std::uint8_t>();
  WireReader body(reader.bytes(reader.number<std::uint16_t>()));
  switch (type) {
    case fragment_frame:
      if (contents.fragment) return false;
      contents.fragment = FragmentFrame{body.number<std::uint32_t>(), body.rest()};
      return !body.rest().empty();
    case challenge_frame: return read_token(body, contents.challenge);
    case answer_frame: return read_token(body, contents.answer);
    case close_frame:
      if (contents.close) return false;
      contents.close = CloseFrame{body.number<std::uint8_t>(), body.rest()};
      return body.ok() && body.rest().size() <= max_close_text_bytes;
    default: return true;  // Skipping what is unknown is how the protocol grows.
  }
}

}  // namespace

std::size_t Contents::datagram_bytes() const {
  std::size_t size = header_bytes + lead_bytes + payload.size() + tag_bytes;
  if (ack) size += ack_head_bytes + ack->bitmap.size();
  if (fragment) size += fragment_overhead_bytes + fragment->data.size();
  if (challenge) size += frame_head_bytes + challenge->size();
  if (answer) size += frame_head_bytes + answer->size();
  if (close) size += frame_head_bytes + 1 + close->text.size();
  return size;
}

std::optional<Header> read_header(ByteView datagram) {
  if (datagram.size() < header_bytes + lead_bytes + tag_bytes) return std::nullopt;
  WireReader reader(datagram);
  if (reader.number<std::uint8_t>() != packet_type) return std::nullopt;
  return Header{ConnectionId{reader.number<std::uint32_t>()}, reader.number<std::uint16_t>()};
}

std::optional<ConnectionId> peek_connection_id(ByteView datagram) {
  const std::optional<Header> header = read_header(datagram);
  return header ? std::optional(header->id) : std::nullopt;
}

std::optional<Contents> read_contents(ByteView plain) {
  WireReader reader(plain);
  Contents contents;
  const unsigned lead = reader.number<std::uint8_t>();
  const std::size_t bitmap_bytes = lead % (1U << frame_count_shift);
  if (bitmap_bytes > max_ack_bitmap_bytes) return std::nullopt;
  if (bitmap_bytes > 0) {
    contents.ack = AckField{reader.number<std::uint16_t>(), reader.number<std::uint8_t>(),
                            reader.bytes(bitmap_bytes)};
    if (!reader.ok() || (contents.ack->bitmap[0] & 1) == 0) return std::nullopt;
  }
  for (unsigned frames = lead >> frame_count_shift; frames > 0; --frames) {
    if (!read_frame(reader, contents)) return std::nullopt;
  }
  contents.payload = reader.rest();
  if (!reader.ok() || contents.payload.size() > max_payload_bytes) return std::nullopt;
  return contents;
}

std::size_t write_contents(const Contents& contents, std::span<std::uint8_t> plain) {
  WireWriter writer(plain);
  std::uint8_t& lead = writer.claim(lead_bytes)[0];
  lead = 0;
  if (const auto& ack = contents.ack) {
    lead = static_cast<std::uint8_t>(ack->bitmap.size());
    writer.number<std::uint16_t>(ack->newest);
    writer.number<std::uint8_t>(ack->delay_ms);
    writer.bytes(ack->bitmap);
  }
  const auto start_frame = [&](FrameType type, std::size_t body_bytes) {
    lead += 1U << frame_count_shift;
    writer.number<std::uint8_t>(type);
    writer.number<std::uint16_t>(body_bytes);
  };
  if (const auto& fragment = contents.fragment) {
    start_frame(fragment_frame, sizeof(fragment->offset) + fragment->data.size());
    writer.number<std::uint32_t>(fragment->offset);
    writer.bytes(fragment->data);
  }
  if (contents.challenge) {
    start_frame(challenge_frame, sizeof(ChallengeToken));
    writer.bytes(*contents.challenge);
  }
  if (contents.answer) {
    start_frame(answer_frame, sizeof(ChallengeToken));
    writer.bytes(*contents.answer);
  }
  if (const auto& close = contents.close) {
    start_frame(close_frame, sizeof(close->code) + close->text.size());
    writer.number<std::uint8_t>(close->code);
    writer.bytes(close->text);
  }
  writer.bytes(contents.payload);
  return writer.size();
}

std::span<std::uint8_t> plain_room(Datagram& datagram) {
  return std::span(datagram.bytes)
      .subspan(header_bytes, max_datagram_bytes - header_bytes - tag_bytes);
}

void seal_packet(const Secret& key, ConnectionId id, Sequence sequence, std::size_t plain_bytes,
                 Datagram& datagram) {
  const std::span header = std::span(datagram.bytes).first(header_bytes);
  WireWriter writer(header);
  writer.number<std::uint8_t>(packet_type);
  writer.number<std::uint32_t>(static_cast<std::uint32_t>(id));
  writer.number<std::uint16_t>(sequence);
  const std::span plain = plain_room(datagram).first(plain_bytes);
  encrypt(key, sequence, header, plain, plain.data());
  datagram.size = header_bytes + plain_bytes + tag_bytes;
}

std::optional<ByteView> open_packet(const Secret& key, Sequence sequence, ByteView datagram,
                                    std::span<std::uint8_t, max_datagram_bytes> plain) {
  const ByteView sealed = datagram.subspan(header_bytes);
  if (!decrypt(key, sequence, datagram.first(header_bytes), sealed, plain.data())) {
    return std::nullopt;
  }
  return plain.first(sealed.size() - tag_bytes);
}

}  // namespace sametick::net
