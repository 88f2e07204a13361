#pragma once

#include <cstdint>
#include <string_view>

#include <sametick/sim/value.hpp>

namespace sametick {

/// A bijection in which every bit of the input reaches every bit of the output: the constants are
/// those of Stafford's "Mix13".
[[gnu::always_inline]] constexpr void mix_in_place(auto& bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  bits ^= bits >> 31;
}
[[gnu::always_inline]] constexpr std::uint64_t mix(std::uint64_t bits) {
  mix_in_place(bits);
  return bits;
}

/// Spreads a small number over all bits. Cheaper than mix(), and enough ahead of one.
constexpr std::uint64_t spread(std::uint64_t number) { return number * 0x9e3779b97f4a7c15; }

/// With either argument fixed, a different other argument always gives a different result.
[[gnu::always_inline]] constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t bits) {
  return mix(hash + bits);
}

constexpr std::uint64_t bits_of(Vec vector) {
  return std::uint64_t{static_cast<std::uint32_t>(vector.y.raw)} << 32 |
         static_cast<std::uint32_t>(vector.x.raw);
}

constexpr std::uint64_t hash_as(Type type, std::uint64_t bits) {
  return combine(spread(static_cast<std::uint64_t>(type)), bits);
}

std::uint64_t hash_value(const Value& value);
/// The hash of a map, or of a list of maps, comes from the sum of these. `key` is the hash of an
/// item's key, or its index.
inline std::uint64_t entry_hash(std::uint64_t key, const Value& item) {
  return combine(mix(key + 1), hash_value(item));
}

/// Whether a number that is not whole lies within the range of Fixed.
inline bool fits_fixed(const Value& number) {
  return Fixed::from_raw(number.steps()).raw == number.steps();
}

/// A text with its hash. What is stored as an index is saved and hashed as its label, so that the
/// order of declaration never shows.
struct Label {
  constexpr Label(std::string_view label) : text(label), hash(hash_text(label)) {}
  consteval Label(const char* label) : Label(std::string_view(label)) {}

  std::string_view text;
  std::uint64_t hash;
};

}  // namespace sametick
