#include "protocol/transport/randomness.hpp"

#include <sodium.h>

#include <sametick/sim/error.hpp>

#include "protocol/transport/wire.hpp"

namespace sametick::net {

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw Error("libsodium could not start");
}

Randomness::Randomness() { start_sodium(); }

Randomness Randomness::system() { return {}; }

Randomness Randomness::seeded(std::uint64_t seed) {
  Randomness source;
  WireWriter(source.seed_.emplace()).number<std::uint64_t>(seed);
  return source;
}

Randomness Randomness::fork() {
  Randomness source;
  if (seed_) source.seed_ = bytes<32>();
  return source;
}

void Randomness::fill(std::span<std::uint8_t> bytes) {
  if (bytes.empty()) return;
  if (!seed_) {
    randombytes_buf(bytes.data(), bytes.size());
    return;
  }
  std::array<std::uint8_t, crypto_stream_chacha20_NONCEBYTES> nonce{};
  WireWriter(nonce).number<std::uint64_t>(draws_++);
  crypto_stream_chacha20(bytes.data(), bytes.size(), nonce.data(), seed_->data());
}

}  // namespace sametick::net
