#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <string>

namespace sametick {

/// A Q16.16 number: -32,768 to just under 32,768 in steps of 1/65,536.
///
/// Every operation saturates at ±max(), so negation is always exact. Products and quotients round
/// to the nearest step, halves away from zero, so a mirrored scene gives mirrored results.
struct Fixed {
  static constexpr std::int32_t scale = 65536;

  std::int32_t raw = 0;

  constexpr Fixed() = default;
  constexpr Fixed(int whole) : raw(from_raw(std::int64_t{whole} * scale).raw) {}
  /// Floating point never converts silently: write `0.4_fx`, or ratio(2, 5).
  Fixed(double) = delete;

  static constexpr Fixed from_raw(std::int64_t steps) {
    constexpr std::int64_t limit = std::numeric_limits<std::int32_t>::max();
    Fixed result;
    result.raw = static_cast<std::int32_t>(steps > limit ? limit : steps < -limit ? -limit : steps);
    return result;
  }
  static constexpr Fixed max() { return from_raw(std::numeric_limits<std::int32_t>::max()); }

  /// `dividend / divisor`, rounded as above. The divisor must not be zero.
  static constexpr std::int64_t divide(std::int64_t dividend, std::int64_t divisor) {
    const std::int64_t half = (divisor < 0 ? -divisor : divisor) / 2;
    return (dividend + (dividend < 0 ? -half : half)) / divisor;
  }

  /// `numerator / denominator`, for numerators within ±2^47. Dividing by zero saturates.
  static constexpr Fixed ratio(std::int64_t numerator, std::int64_t denominator) {
    if (denominator == 0) return numerator == 0 ? Fixed{} : numerator > 0 ? max() : -max();
    return from_raw(divide(numerator * scale, denominator));
  }

  constexpr int floor() const { return raw >> 16; }
  constexpr int round() const { return static_cast<int>(divide(raw, scale)); }
  /// Exact.
  constexpr double to_double() const { return static_cast<double>(raw) / scale; }
  /// Rounds once and saturates. NaN gives zero.
  static constexpr Fixed from_double(double value) {
    if (value >= 32768) return max();
    if (value <= -32768) return -max();
    if (!(value > -32768)) return {};
    // Doubling and truncating are both exact, so the only rounding is the integer division.
    return from_raw(divide(static_cast<std::int64_t>(value * (2 * scale)), 2));
  }

  constexpr Fixed operator-() const { return from_raw(-std::int64_t{raw}); }
  friend constexpr Fixed operator+(Fixed a, Fixed b) {
    return from_raw(std::int64_t{a.raw} + b.raw);
  }
  friend constexpr Fixed operator-(Fixed a, Fixed b) {
    return from_raw(std::int64_t{a.raw} - b.raw);
  }
  friend constexpr Fixed operator*(Fixed a, Fixed b) {
    return from_raw(divide(std::int64_t{a.raw} * b.raw, scale));
  }
  friend constexpr Fixed operator/(Fixed a, Fixed b) { return ratio(a.raw, b.raw); }
  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
  friend constexpr auto operator<=>(Fixed, Fixed) = default;
};

inline namespace literals {
consteval Fixed operator""_fx(long double value) {
  return Fixed::from_double(static_cast<double>(value));
}
}  // namespace literals

constexpr Fixed abs(Fixed value) { return value.raw < 0 ? -value : value; }

/// Rounded down. Zero for a negative number.
Fixed sqrt(Fixed value);

/// Angles are in turns: 1 is a full circle, 0 points along +x and 0.25 along +y (down the map).
/// Results are within one step of the true value, and exact at the quarter turns.
Fixed sin(Fixed turns);
Fixed cos(Fixed turns);

/// The shortest decimal that reads back as the same number.
std::string to_string(Fixed value);

/// A point or a direction, in tiles. x grows to the right and y downwards.
struct Vec {
  Fixed x;
  Fixed y;

  constexpr Vec operator-() const { return {-x, -y}; }
  friend constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec operator*(Vec a, Fixed factor) { return {a.x * factor, a.y * factor}; }
  friend constexpr Vec operator/(Vec a, Fixed divisor) { return {a.x / divisor, a.y / divisor}; }
  constexpr Vec& operator+=(Vec other) { return *this = *this + other; }
  constexpr Vec& operator-=(Vec other) { return *this = *this - other; }
  friend constexpr bool operator==(Vec, Vec) = default;
};

/// Exact, in units of 2^-32, so that it cannot overflow.
constexpr std::int64_t wide_dot(Vec a, Vec b) {
  return std::int64_t{a.x.raw} * b.x.raw + std::int64_t{a.y.raw} * b.y.raw;
}
constexpr Fixed dot(Vec a, Vec b) {
  return Fixed::from_raw(Fixed::divide(wide_dot(a, b), Fixed::scale));
}

/// Whether a vector is no longer than `limit`. Exact.
constexpr bool within(Vec vector, Fixed limit) {
  return limit.raw >= 0 && wide_dot(vector, vector) <= std::int64_t{limit.raw} * limit.raw;
}

/// Rounded down.
Fixed length(Vec vector);
/// The same direction at another length. Zero stays zero.
Vec with_length(Vec vector, Fixed new_length);
inline Vec normalized(Vec vector) { return with_length(vector, 1); }
/// Shortened to `limit` if it is longer. The result always passes within(result, limit).
Vec clamp_length(Vec vector, Fixed limit);
/// The unit vector at an angle.
inline Vec direction(Fixed turns) { return {cos(turns), sin(turns)}; }
/// The angle of a vector, in [0, 1) turns. Zero for the zero vector.
Fixed angle(Vec vector);

std::string to_string(Vec vector);

}  // namespace sametick
