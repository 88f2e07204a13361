#pragma once

#include <unistd.h>

#include <utility>

namespace sametick::cli {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  /// Negative for none.
  int get() const { return number_; }

 private:
  int number_ = -1;
};

/// Whether a read would not block, at the latest after so long.
bool wait_readable(int descriptor, int timeout_ms);

}  // namespace sametick::cli
