#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>

#include "protocol/transport/time.hpp"

namespace sametick::net {

/// One event per `interval` in the long run, and `burst` at once after a rest. The default, with no
/// interval, limits nothing.
struct Rate {
  Duration interval{};
  std::uint32_t burst = 1;

  /// A count of zero means no limit.
  static constexpr Rate per_second(double count, std::uint32_t burst) {
    return {count > 0 ? from_seconds(1 / count) : Duration{}, burst};
  }
  static constexpr Rate per_minute(double count, std::uint32_t burst) {
    return per_second(count / 60, burst);
  }
};

/// Starts full.
class TokenBucket {
 public:
  explicit TokenBucket(Rate rate) : rate_(rate) {}

  /// How long until a token can be taken; zero when one can be now.
  Duration wait(Time now) const {
    const Duration missing = std::max(full_at_, now) - now;
    return std::max(missing + rate_.interval - rate_.interval * rate_.burst, Duration{});
  }

  bool take(Time now) {
    if (wait(now) > Duration{}) return false;
    full_at_ = std::max(full_at_, now) + rate_.interval;
    return true;
  }

  bool is_full(Time now) const { return full_at_ <= now; }

 private:
  Rate rate_;
  Time full_at_ = Time::min();
};

/// A bucket for each key, in bounded memory. While `max_keys` keys are being limited, others are
/// refused: forgetting a key instead would let a crowd of addresses reset each other's limits.
template <typename Key>
class RateLimiter {
 public:
  explicit RateLimiter(Rate rate, std::size_t max_keys = 16384)
      : rate_(rate), max_keys_(max_keys) {}

  /// Whether `take` would succeed. Ask before checking a password, and take only if it was wrong.
  bool allows(Time now, const Key& key) {
    forget_rested(now);
    const auto found = buckets_.find(key);
    if (found == buckets_.end()) return buckets_.size() < max_keys_;
    return found->second.wait(now) == Duration{};
  }

  bool take(Time now, const Key& key) {
    if (rate_.interval == Duration{}) return true;
    return allows(now, key) && buckets_.try_emplace(key, rate_).first->second.take(now);
  }

  std::size_t size() const { return buckets_.size(); }

 private:
  void forget_rested(Time now) {
    if (now < next_sweep_) return;
    next_sweep_ = now + std::chrono::seconds(1);
    std::erase_if(buckets_, [now](const auto& entry) { return entry.second.is_full(now); });
  }

  Rate rate_;
  std::size_t max_keys_;
  std::map<Key, TokenBucket> buckets_;
  Time next_sweep_ = Time::min();
};

}  // namespace sametick::net
