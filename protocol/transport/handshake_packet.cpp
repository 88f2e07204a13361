#include "protocol/transport/handshake_packet.hpp"

#include "protocol/transport/noise.hpp"
#include "protocol/transport/wire.hpp"

namespace sametick::net {
namespace {

enum HandshakeType : std::uint8_t {
  hello_type = 1,
  versions_type,
  cookie_type,
  welcome_type,
  join_type
};

constexpr std::string_view hello_magic = "STCK";
constexpr std::size_t welcome_message_bytes =
    2 * sizeof(PublicKey) + sizeof(ConnectionId) + 2 * tag_bytes;
constexpr std::size_t empty_join_message_bytes = sizeof(PublicKey) + 2 * tag_bytes;

void write_fields(WireWriter& writer, const HelloPacket& hello) {
  writer.number<std::uint8_t>(hello_type);
  writer.bytes(bytes_of(hello_magic));
  writer.number<std::uint16_t>(hello.version);
  writer.bytes(hello.ephemeral.bytes);
  writer.bytes(hello.cookie);
  const std::span padding = writer.claim(hello_bytes - writer.size());
  std::fill(padding.begin(), padding.end(), 0);
}

void write_fields(WireWriter& writer, const VersionsPacket& versions) {
  writer.number<std::uint8_t>(versions_type);
  writer.bytes(versions.echo);
  writer.number<std::uint16_t>(versions.oldest);
  writer.number<std::uint16_t>(versions.newest);
}

void write_fields(WireWriter& writer, const CookiePacket& cookie) {
  writer.number<std::uint8_t>(cookie_type);
  writer.bytes(cookie.echo);
  writer.bytes(cookie.cookie);
}

void write_fields(WireWriter& writer, const WelcomePacket& welcome) {
  writer.number<std::uint8_t>(welcome_type);
  writer.bytes(welcome.echo);
  writer.bytes(welcome.message);
}

void write_fields(WireWriter& writer, const JoinPacket& join) {
  writer.number<std::uint8_t>(join_type);
  writer.number<std::uint32_t>(static_cast<std::uint32_t>(join.id));
  writer.bytes(join.message);
}

// Braces evaluate their initialisers in order, which is the order on the wire.
std::optional<HandshakePacket> read_fields(WireReader& reader) {
  const std::size_t size = reader.rest().size();
  switch (reader.number<std::uint8_t>()) {
    case hello_type:
      if (size < hello_bytes || text_of(reader.bytes(hello_magic.size())) != hello_magic) break;
      return HelloPacket{reader.number<std::uint16_t>(),
                         {reader.array<sizeof(PublicKey)>()},
                         reader.array<sizeof(Cookie)>()};
    case versions_type:
      return VersionsPacket{reader.array<sizeof(Echo)>(), reader.number<std::uint16_t>(),
                            reader.number<std::uint16_t>()};
    case cookie_type:
      return CookiePacket{reader.array<sizeof(Echo)>(), reader.array<sizeof(Cookie)>()};
    case welcome_type: {
      const WelcomePacket welcome{reader.array<sizeof(Echo)>(), reader.rest()};
      if (welcome.message.size() < welcome_message_bytes) break;
      return welcome;
    }
    case join_type: {
      const JoinPacket join{ConnectionId{reader.number<std::uint32_t>()}, reader.rest()};
      if (join.message.size() < empty_join_message_bytes) break;
      if (join.message.size() > empty_join_message_bytes + max_join_request_bytes) break;
      return join;
    }
    default: break;
  }
  return std::nullopt;
}

}  // namespace

Echo HelloPacket::echo() const { return WireReader(ephemeral.bytes).array<sizeof(Echo)>(); }

std::optional<HandshakePacket> read_handshake_packet(ByteView datagram) {
  WireReader reader(datagram);
  const std::optional<HandshakePacket> packet = read_fields(reader);
  return reader.ok() ? packet : std::nullopt;
}

void write_handshake_packet(const HandshakePacket& packet, const Path& path, Datagram& out) {
  WireWriter writer(std::span(out.bytes).first(max_datagram_bytes));
  std::visit([&](const auto& fields) { write_fields(writer, fields); }, packet);
  out.path = path;
  out.size = writer.size();
}

std::array<std::uint8_t, 10> prologue_for(std::uint16_t version) {
  std::array<std::uint8_t, 10> prologue{};
  WireWriter writer(prologue);
  writer.bytes(bytes_of("sametick"));
  writer.number<std::uint16_t>(version);
  return prologue;
}

}  // namespace sametick::net
