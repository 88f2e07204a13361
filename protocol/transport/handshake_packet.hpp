#pragma once

#include <optional>
#include <variant>

#include "protocol/transport/datagram.hpp"
#include "protocol/transport/keys.hpp"

// The datagrams that come before a connection. Numbers are little-endian; sizes are in bytes.
//
//   hello      01 "STCK" version:2 ephemeral:32 cookie:16 padding to 256
//   versions   02 echo:8 oldest:2 newest:2
//   cookie     03 echo:8 cookie:16
//   welcome    04 echo:8 Noise message 2, whose payload is the connection id
//   join       05 connection:4 Noise message 3, whose payload is the join request

namespace sametick::net {

inline constexpr std::size_t hello_bytes = 256;

using Cookie = std::array<std::uint8_t, 16>;

/// The start of the hello's key. A reply that repeats it comes from someone who saw the hello.
using Echo = std::array<std::uint8_t, 8>;

struct HelloPacket {
  std::uint16_t version = protocol_version;
  /// Noise message 1.
  PublicKey ephemeral;
  /// Zeros until the server has given one.
  Cookie cookie{};

  Echo echo() const;
};

struct VersionsPacket {
  Echo echo{};
  std::uint16_t oldest = protocol_version;
  std::uint16_t newest = protocol_version;
};

struct CookiePacket {
  Echo echo{};
  Cookie cookie{};
};

struct WelcomePacket {
  Echo echo{};
  ByteView message;
};

struct JoinPacket {
  ConnectionId id{};
  ByteView message;
};

using HandshakePacket =
    std::variant<HelloPacket, VersionsPacket, CookiePacket, WelcomePacket, JoinPacket>;

/// The result may point into the datagram.
std::optional<HandshakePacket> read_handshake_packet(ByteView datagram);

void write_handshake_packet(const HandshakePacket& packet, const Path& path, Datagram& out);

/// "sametick" and the version: ends that disagree on it cannot finish a handshake.
std::array<std::uint8_t, 10> prologue_for(std::uint16_t version);

}  // namespace sametick::net
