#include "protocol/transport/range_set.hpp"

#include <algorithm>

namespace sametick::net {

void RangeSet::add(Range range) {
  const auto first = std::partition_point(
      ranges_.begin(), ranges_.end(), [&](const Range& other) { return other.end < range.begin; });
  auto last = first;
  for (; last != ranges_.end() && last->begin <= range.end; ++last) {
    range = {std::min(range.begin, last->begin), std::max(range.end, last->end)};
  }
  ranges_.insert(ranges_.erase(first, last), range);
}

Range RangeSet::take_front(std::uint64_t most) {
  Range& first = ranges_.front();
  const Range taken{first.begin, first.begin + std::min(most, first.size())};
  first.begin = taken.end;
  if (first.size() == 0) ranges_.erase(ranges_.begin());
  return taken;
}

std::uint64_t RangeSet::take_run_from(std::uint64_t offset) {
  return !empty() && front().begin == offset ? take_front(front().size()).end : offset;
}

}  // namespace sametick::net
