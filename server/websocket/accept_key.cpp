#include "server/websocket/accept_key.hpp"

#include <openssl/sha.h>
#include <sodium.h>

#include <array>

namespace sametick::websocket {

std::optional<std::string> accept_key(std::string_view key) {
  constexpr int base64 = sodium_base64_VARIANT_ORIGINAL;
  std::array<unsigned char, 16> nonce{};
  std::size_t nonce_bytes = 0;
  if (sodium_base642bin(nonce.data(), nonce.size(), key.data(), key.size(), nullptr, &nonce_bytes,
                        nullptr, base64) != 0 ||
      nonce_bytes != nonce.size())
    return std::nullopt;

  // The hash shows only that this server speaks WebSocket. It protects nothing.
  const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> hash{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data());
  std::array<char, sodium_base64_ENCODED_LEN(SHA_DIGEST_LENGTH, base64)> answer{};
  return sodium_bin2base64(answer.data(), answer.size(), hash.data(), hash.size(), base64);
}

}  // namespace sametick::websocket
