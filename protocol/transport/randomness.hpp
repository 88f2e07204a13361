#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace sametick::net {

/// Where keys, ids and cookies come from. It cannot be copied, since a copy would repeat them.
class Randomness {
 public:
  /// The operating system's generator.
  static Randomness system();
  /// A stream that a seed reproduces, for tests. Its keys protect nothing.
  static Randomness seeded(std::uint64_t seed);

  Randomness(Randomness&&) = default;
  Randomness& operator=(Randomness&&) = default;

  /// An independent source of the same kind.
  Randomness fork();

  void fill(std::span<std::uint8_t> bytes);

  template <std::size_t Size>
  std::array<std::uint8_t, Size> bytes() {
    std::array<std::uint8_t, Size> value{};
    fill(value);
    return value;
  }

 private:
  Randomness();

  std::optional<std::array<std::uint8_t, 32>> seed_;
  std::uint64_t draws_ = 0;
};

/// Lets libsodium choose its fastest code. Everything here that needs it calls it.
void start_sodium();

}  // namespace sametick::net
