#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sametick::net {

/// The stream offsets from `begin` up to but not including `end`.
struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - begin; }
};

/// Sorted ranges, merged wherever they touch.
class RangeSet {
 public:
  bool empty() const { return ranges_.empty(); }
  std::size_t size() const { return ranges_.size(); }
  const Range& front() const { return ranges_.front(); }

  void add(Range range);

  /// Removes and returns up to `most` offsets from the start of the first range.
  Range take_front(std::uint64_t most);

  /// Removes the range that starts at `offset`, if the first does, and returns where it ended.
  std::uint64_t take_run_from(std::uint64_t offset);

 private:
  std::vector<Range> ranges_;
};

}  // namespace sametick::net
