#pragma once

// What the client uses of C++20 that the libc++ 13 of Debian's and Ubuntu's Emscripten lacks. If
// the page's build misses another algorithm of std::ranges, add it here.

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <functional>
#include <string_view>

#if _LIBCPP_VERSION < 14000
namespace std {

template <typename To, typename From>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

constexpr strong_ordering operator<=>(string_view left, string_view right) noexcept {
  return left.compare(right) <=> 0;
}

template <size_t count>
constexpr strong_ordering operator<=>(const array<uint8_t, count>& left,
                                      const array<uint8_t, count>& right) noexcept {
  const auto [one, other] = std::mismatch(left.begin(), left.end(), right.begin());
  return one == left.end() ? strong_ordering::equal : *one <=> *other;
}

namespace ranges {

constexpr auto find_if(auto&& range, auto holds) {
  return std::find_if(std::begin(range), std::end(range),
                      [&](const auto& item) { return std::invoke(holds, item); });
}

template <typename Projection = identity>
constexpr auto find(auto&& range, const auto& value, Projection projection = {}) {
  return ranges::find_if(range,
                         [&](const auto& item) { return std::invoke(projection, item) == value; });
}

constexpr bool any_of(auto&& range, auto holds) {
  return ranges::find_if(range, holds) != std::end(range);
}

constexpr bool none_of(auto&& range, auto holds) { return !ranges::any_of(range, holds); }

constexpr bool all_of(auto&& range, auto holds) {
  return !ranges::any_of(range, std::not_fn(holds));
}

template <typename Before = std::less<>, typename Projection = identity>
void sort(auto&& range, Before before = {}, Projection projection = {}) {
  std::sort(std::begin(range), std::end(range), [&](const auto& left, const auto& right) {
    return before(std::invoke(projection, left), std::invoke(projection, right));
  });
}

}  // namespace ranges
}  // namespace std
#endif
