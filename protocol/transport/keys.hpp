#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/transport/bytes.hpp"
#include "protocol/transport/randomness.hpp"

// Keys and ids are written as lower-case hexadecimal. The readers also take upper case, white space
// around the digits and a byte-order mark, and throw Error for anything else.

namespace sametick::net {

/// 32 secret bytes, which are wiped when they are destroyed.
struct Secret {
  std::array<std::uint8_t, 32> bytes{};

  Secret() = default;
  explicit Secret(Randomness& randomness) { randomness.fill(bytes); }
  Secret(const Secret&) = default;
  Secret& operator=(const Secret&) = default;
  ~Secret();
};

struct PublicKey {
  std::array<std::uint8_t, 32> bytes{};

  static PublicKey from_text(std::string_view text);
  std::string text() const;

  friend auto operator<=>(const PublicKey&, const PublicKey&) = default;
};

/// An X25519 key pair.
struct KeyPair {
  Secret secret;
  PublicKey public_key;

  static KeyPair generate(Randomness& randomness);
  static KeyPair from_secret(const Secret& secret);
  /// The error never repeats the text.
  static KeyPair from_secret_text(std::string_view text);
  std::string secret_text() const;
};

/// A player's id. It differs from server to server, so a recording does not give away a key.
struct Identity {
  std::array<std::uint8_t, 16> bytes{};

  static Identity of(const PublicKey& server, const PublicKey& client);
  static Identity from_text(std::string_view text);
  std::string text() const;

  friend auto operator<=>(const Identity&, const Identity&) = default;
};

std::string to_hex(ByteView bytes);

/// Compares passwords or tokens in a time that does not depend on where they differ.
bool secrets_equal(std::string_view left, std::string_view right);

}  // namespace sametick::net
