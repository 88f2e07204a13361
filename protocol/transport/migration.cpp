#include "protocol/transport/migration.hpp"

#include <sodium.h>

#include "protocol/transport/wire.hpp"

namespace sametick::net {
namespace {

constexpr Duration challenge_interval = std::chrono::milliseconds(100);

std::size_t challenge_bytes() { return Contents{.challenge = ChallengeToken{}}.datagram_bytes(); }

}  // namespace

bool Migration::on_packet(Time now, const Path& from, std::size_t bytes, bool newest,
                          const std::optional<ChallengeToken>& answer) {
  if (!candidate_ || candidate_->path.remote != from.remote) {
    // A straggler from an address that the client has left must not call the connection back.
    if (!newest) return false;
    std::array<std::uint8_t, 8> count{};
    WireWriter(count).number<std::uint64_t>(candidates_++);
    candidate_ = Challenge{.path = from};
    crypto_shorthash(candidate_->token.data(), count.data(), count.size(), secret_.bytes.data());
    credit_bytes_ = 0;
    next_challenge_at_ = std::max(next_challenge_at_, now);
  }
  // Little credit is kept, so that challenges stop soon after the address falls silent.
  credit_bytes_ = std::min(credit_bytes_ + bytes, 3 * challenge_bytes());
  if (answer != candidate_->token) return false;
  candidate_.reset();
  return true;
}

Time Migration::deadline() const {
  return candidate_ && credit_bytes_ >= challenge_bytes() ? next_challenge_at_ : never;
}

Migration::Challenge Migration::take_challenge(Time now) {
  credit_bytes_ -= challenge_bytes();
  next_challenge_at_ = now + challenge_interval;
  return *candidate_;
}

}  // namespace sametick::net
