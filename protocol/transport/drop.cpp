#include "protocol/transport/drop.hpp"

#include <numeric>

namespace sametick::net {

std::string_view name_of(Drop drop) {
  switch (drop) {
    case Drop::oversized: return "oversized";
    case Drop::malformed: return "malformed";
    case Drop::unexpected: return "unexpected";
    case Drop::older_version: return "older_version";
    case Drop::newer_version: return "newer_version";
    case Drop::bad_cookie: return "bad_cookie";
    case Drop::address_rate: return "address_rate";
    case Drop::total_rate: return "total_rate";
    case Drop::address_connections: return "address_connections";
    case Drop::unknown_connection: return "unknown_connection";
    case Drop::not_authentic: return "not_authentic";
    case Drop::replayed: return "replayed";
    case Drop::backlog: return "backlog";
    case Drop::closed: return "closed";
  }
  return "unknown";
}

std::uint64_t DropCounts::total() const {
  return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

DropCounts& DropCounts::operator+=(const DropCounts& other) {
  for (std::size_t reason = 0; reason < counts_.size(); ++reason) {
    counts_[reason] += other.counts_[reason];
  }
  return *this;
}

}  // namespace sametick::net
