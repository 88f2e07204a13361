#include "protocol/transport/noise.hpp"

#include <sodium.h>

#include <utility>

#include "protocol/transport/wire.hpp"

namespace sametick::net {
namespace {

// Exactly as long as a digest, so it is the first hash as it stands.
constexpr std::string_view noise_name = "Noise_XX_25519_ChaChaPoly_SHA256";
static_assert(noise_name.size() == sizeof(Digest));

std::array<std::uint8_t, 12> cipher_nonce(std::uint64_t nonce) {
  std::array<std::uint8_t, 12> bytes{};
  WireWriter(std::span(bytes).last(8)).number<std::uint64_t>(nonce);
  return bytes;
}

Secret hmac(const Secret& key, std::initializer_list<ByteView> parts) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.bytes.data(), key.bytes.size());
  for (const ByteView part : parts) crypto_auth_hmacsha256_update(&state, part.data(), part.size());
  Secret result;
  crypto_auth_hmacsha256_final(&state, result.bytes.data());
  return result;
}

std::pair<Secret, Secret> hkdf(const Secret& chaining_key, ByteView material) {
  const Secret extracted = hmac(chaining_key, {material});
  const Secret first = hmac(extracted, {bytes_of("\x01")});
  return {first, hmac(extracted, {first.bytes, bytes_of("\x02")})};
}

}  // namespace

Digest sha256(std::initializer_list<ByteView> parts) {
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  for (const ByteView part : parts) crypto_hash_sha256_update(&state, part.data(), part.size());
  Digest digest{};
  crypto_hash_sha256_final(&state, digest.data());
  return digest;
}

void encrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView plain,
             std::uint8_t* sealed) {
  crypto_aead_chacha20poly1305_ietf_encrypt(sealed, nullptr, plain.data(), plain.size(),
                                            associated.data(), associated.size(), nullptr,
                                            cipher_nonce(nonce).data(), key.bytes.data());
}

bool decrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView sealed,
             std::uint8_t* plain) {
  return sealed.size() >= tag_bytes &&
         crypto_aead_chacha20poly1305_ietf_decrypt(
             plain, nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
             associated.size(), cipher_nonce(nonce).data(), key.bytes.data()) == 0;
}

NoiseHandshake::NoiseHandshake(Role role, ByteView prologue, const KeyPair& own_static,
                               const KeyPair& ephemeral)
    : role_(role), static_(own_static), ephemeral_(ephemeral) {
  hash_ = WireReader(bytes_of(noise_name)).array<sizeof(Digest)>();
  chaining_key_.bytes = hash_;
  mix_hash(prologue);
}

std::optional<Bytes> NoiseHandshake::write(ByteView payload) {
  const int number = ++messages_done_;
  Bytes message;
  if (number <= 2) {
    message = copy_of(ephemeral_.public_key.bytes);
    mix_hash(message);
  }
  if (number == 2 && !mix_agreement(ephemeral_, remote_ephemeral_)) return std::nullopt;
  if (number >= 2) {
    encrypt_and_hash(static_.public_key.bytes, message);
    if (!mix_agreement(static_, remote_ephemeral_)) return std::nullopt;
  }
  encrypt_and_hash(payload, message);
  return message;
}

std::optional<Bytes> NoiseHandshake::read(ByteView message) {
  NoiseHandshake attempt = *this;
  std::optional<Bytes> payload = attempt.read_in_place(message);
  if (payload) *this = attempt;
  return payload;
}

std::optional<Bytes> NoiseHandshake::read_in_place(ByteView message) {
  const int number = ++messages_done_;
  WireReader reader(message);
  if (number <= 2) {
    remote_ephemeral_.bytes = reader.array<sizeof(PublicKey)>();
    if (!reader.ok()) return std::nullopt;
    mix_hash(remote_ephemeral_.bytes);
  }
  if (number == 2 && !mix_agreement(ephemeral_, remote_ephemeral_)) return std::nullopt;
  if (number >= 2) {
    const std::optional<Bytes> key = decrypt_and_hash(reader.bytes(sizeof(PublicKey) + tag_bytes));
    if (!key) return std::nullopt;
    remote_static_.bytes = WireReader(*key).array<sizeof(PublicKey)>();
    if (!mix_agreement(ephemeral_, remote_static_)) return std::nullopt;
  }
  return decrypt_and_hash(reader.rest());
}

TrafficKeys NoiseHandshake::split() const {
  const auto [from_client, from_server] = hkdf(chaining_key_, {});
  if (role_ == Role::client) return {.send = from_client, .receive = from_server};
  return {.send = from_server, .receive = from_client};
}

void NoiseHandshake::mix_hash(ByteView data) { hash_ = sha256({hash_, data}); }

bool NoiseHandshake::mix_agreement(const KeyPair& own, const PublicKey& remote) {
  Secret shared;
  if (crypto_scalarmult(shared.bytes.data(), own.secret.bytes.data(), remote.bytes.data()) != 0) {
    return false;
  }
  const auto [chaining_key, key] = hkdf(chaining_key_, shared.bytes);
  chaining_key_ = chaining_key;
  key_ = key;
  nonce_ = 0;
  return true;
}

void NoiseHandshake::encrypt_and_hash(ByteView plain, Bytes& message) {
  const std::size_t start = message.size();
  message.resize(start + plain.size() + (key_ ? tag_bytes : 0));
  const std::span sealed = std::span(message).subspan(start);
  std::copy(plain.begin(), plain.end(), sealed.begin());
  if (key_) encrypt(*key_, nonce_++, hash_, sealed.first(plain.size()), sealed.data());
  mix_hash(sealed);
}

std::optional<Bytes> NoiseHandshake::decrypt_and_hash(ByteView sealed) {
  Bytes plain = copy_of(sealed);
  if (key_) {
    if (!decrypt(*key_, nonce_++, hash_, sealed, plain.data())) return std::nullopt;
    plain.resize(sealed.size() - tag_bytes);
  }
  mix_hash(sealed);
  return plain;
}

}  // namespace sametick::net
