#pragma once

#include <mutex>

#include <sametick/sim/value.hpp>

namespace sametick {

/// Values in short runs, which copies share. A change copies one run and the pointers to the rest.
class Runs {
 public:
  static constexpr std::size_t length = 32;

  std::size_t size() const { return size_; }
  const Value& operator[](std::size_t index) const {
    return (*runs_[index / length])[index % length];
  }
  /// Whether the run with this index is the very same in both.
  bool shares_run(const Runs& other, std::size_t index) const {
    return runs_[index / length] == other.runs_[index / length];
  }

  void replace(std::size_t index, Value value);
  /// Takes time for the values from `first` on.
  void splice(std::size_t first, std::size_t removed, std::span<const Value> inserted);

 private:
  std::vector<std::shared_ptr<const List>> runs_;
  std::size_t size_ = 0;
};

/// A map, or a list of maps.
struct Value::SharedItems {
  Type type = Type::map;
  /// In order. A list has none.
  Runs keys;
  Runs items;
  /// Both are sums over the entries, so that a change need not look at the others.
  std::uint64_t hash = 0;
  std::uint64_t bytes = 0;

  /// What Value::list has made of the items. A copy starts without.
  struct Unpacked {
    Unpacked() = default;
    Unpacked(const Unpacked& /*other*/) {}
    Unpacked& operator=(const Unpacked&) = delete;

    std::once_flag once;
    List items;
  };
  mutable Unpacked unpacked;

  /// Adds the entries from `first` up to `end` to the sums, or with a sign of -1 takes them off.
  void count(std::size_t first, std::size_t end, int sign);
};

}  // namespace sametick
