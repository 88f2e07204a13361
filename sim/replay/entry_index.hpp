#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <sametick/sim/ids.hpp>

namespace sametick::replay {

/// Places to start reading from. When it is full it keeps every other one, so that its size does
/// not grow with the file's.
class EntryIndex {
 public:
  void add(Tick tick, std::uint64_t offset) {
    if (seen_++ % stride_ != 0) return;
    entries_.push_back({tick, offset});
    if (entries_.size() < max_entries) return;
    for (std::size_t i = 0; i < max_entries / 2; ++i) entries_[i] = entries_[2 * i];
    entries_.resize(max_entries / 2);
    stride_ *= 2;
  }

  /// The last entry at or before that tick, or else the first. There must be one.
  std::uint64_t before(Tick tick) const {
    const auto after =
        std::upper_bound(entries_.begin() + 1, entries_.end(), tick,
                         [](Tick wanted, const Entry& entry) { return wanted < entry.tick; });
    return std::prev(after)->offset;
  }

 private:
  static constexpr std::size_t max_entries = 1024;

  struct Entry {
    Tick tick;
    std::uint64_t offset = 0;
  };

  std::vector<Entry> entries_;
  std::uint64_t seen_ = 0;
  std::uint64_t stride_ = 1;
};

}  // namespace sametick::replay
