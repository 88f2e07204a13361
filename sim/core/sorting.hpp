#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace sametick {

/// Empties `additions` into a sorted vector, which stays sorted and free of repeats.
template <typename Item>
void merge_into(std::vector<Item>& sorted, std::vector<Item>& additions) {
  if (additions.empty()) return;
  std::sort(additions.begin(), additions.end());
  std::size_t old = sorted.size();
  std::size_t write = old + additions.size();
  sorted.resize(write);
  for (; !additions.empty(); additions.pop_back()) {
    while (old > 0 && additions.back() < sorted[old - 1]) sorted[--write] = sorted[--old];
    sorted[--write] = additions.back();
  }
  sorted.erase(std::unique(sorted.begin() + static_cast<std::ptrdiff_t>(old > 0 ? old - 1 : 0),
                           sorted.end()),
               sorted.end());
}

/// A stable counting sort by one digit at a time, which keeps its memory between uses.
class DigitSorter {
 public:
  /// Below this many items a comparison sort is faster.
  static constexpr std::size_t worthwhile = 256;

  /// The digit is `item >> shift & mask`, and is below `limit`.
  void sort(std::vector<std::uint64_t>& items, int shift, std::uint32_t mask, std::uint32_t limit) {
    starts_.assign(limit, 0);
    for (const std::uint64_t item : items) ++starts_[item >> shift & mask];
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts_) total += std::exchange(start, total);
    spare_.resize(items.size());
    for (const std::uint64_t item : items) spare_[starts_[item >> shift & mask]++] = item;
    items.swap(spare_);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint64_t> spare_;
};

}  // namespace sametick
