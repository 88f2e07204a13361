#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sametick::net {

/// Why a datagram was not used. The transport logs nothing: it returns these, and callers count.
enum class Drop : std::uint8_t {
  oversized,
  malformed,
  /// Well formed, but of no use to this end in its present state.
  unexpected,
  older_version,
  newer_version,
  /// Expired, or made for another address. The sender gets a new one.
  bad_cookie,
  address_rate,
  total_rate,
  /// The address has too many connections. The client is told so.
  address_connections,
  unknown_connection,
  /// Forged or damaged.
  not_authentic,
  /// Seen before, or too old to tell.
  replayed,
  /// The application has not taken the messages that came before. The peer will send it again.
  backlog,
  closed,
};

inline constexpr std::size_t drop_reason_count = static_cast<std::size_t>(Drop::closed) + 1;

/// The enumerator's name, for a metric's label.
std::string_view name_of(Drop drop);

class DropCounts {
 public:
  void add(Drop drop) { ++counts_[static_cast<std::size_t>(drop)]; }
  std::uint64_t operator[](Drop drop) const { return counts_[static_cast<std::size_t>(drop)]; }
  std::uint64_t total() const;
  DropCounts& operator+=(const DropCounts& other);

 private:
  std::array<std::uint64_t, drop_reason_count> counts_{};
};

}  // namespace sametick::net
