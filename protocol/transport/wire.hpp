#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdlib>

#include "protocol/transport/bytes.hpp"

namespace sametick::net {

/// Reads little-endian fields. A read past the end gives zeros and is remembered, so that a parser
/// checks once, when it has read everything.
class WireReader {
 public:
  explicit WireReader(ByteView bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  ByteView rest() const { return rest_; }

  ByteView bytes(std::size_t count) {
    if (count > rest_.size()) {
      ok_ = false;
      rest_ = {};
      return {};
    }
    const ByteView taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <std::size_t Size>
  std::array<std::uint8_t, Size> array() {
    std::array<std::uint8_t, Size> value{};
    const ByteView taken = bytes(Size);
    std::copy(taken.begin(), taken.end(), value.begin());
    return value;
  }

  template <std::unsigned_integral Number>
  Number number() {
    std::uint64_t value = 0;
    unsigned shift = 0;
    for (const std::uint8_t byte : bytes(sizeof(Number))) {
      value |= std::uint64_t{byte} << shift;
      shift += 8;
    }
    return static_cast<Number>(value);
  }

 private:
  ByteView rest_;
  bool ok_ = true;
};

/// Writes little-endian fields into room that the caller has made sure of.
class WireWriter {
 public:
  explicit WireWriter(std::span<std::uint8_t> room) : room_(room) {}

  std::size_t size() const { return size_; }

  /// The next `count` bytes, for the caller to fill.
  std::span<std::uint8_t> claim(std::size_t count) {
    if (count > room_.size() - size_) std::abort();
    size_ += count;
    return room_.subspan(size_ - count, count);
  }

  void bytes(ByteView bytes) { std::copy(bytes.begin(), bytes.end(), claim(bytes.size()).begin()); }

  /// Keeps the low bits of the value.
  template <std::unsigned_integral Number>
  void number(std::uint64_t value) {
    for (std::uint8_t& byte : claim(sizeof(Number))) {
      byte = static_cast<std::uint8_t>(value);
      value >>= 8;
    }
  }

 private:
  std::span<std::uint8_t> room_;
  std::size_t size_ = 0;
};

/// The counter nearest to `expected` that has these low bits; the lower one of two equally near.
template <std::unsigned_integral Low>
constexpr std::uint64_t widen(Low low, std::uint64_t expected) {
  constexpr std::uint64_t period = std::uint64_t{1} << (8 * sizeof(Low));
  const std::uint64_t ahead = (low - expected) % period;
  const std::uint64_t behind = period - ahead;
  return ahead < behind || behind > expected ? expected + ahead : expected - behind;
}

}  // namespace sametick::net
