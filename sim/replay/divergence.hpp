#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/replay/wording.hpp"

namespace sametick::replay {

/// A command, an event or a fault near a divergence.
struct Happening {
  enum class Sort : std::uint8_t { command, input, event, fault };
  enum class Side : std::uint8_t { both, expected, actual };

  Tick tick;
  Sort sort = Sort::command;
  Side side = Side::both;
  std::string text;

  friend bool operator==(const Happening&, const Happening&) = default;
};

/// Where two runs of a match first part, and how.
struct Divergence {
  Tick tick;
  /// The tick that `differences` are of. It is later than `tick` when only a keyframe could tell.
  Tick fields_tick;
  /// May be empty, and then a remark says why.
  std::vector<Difference> differences;
  /// Sentences on the likely cause, and on how the differences were found.
  std::vector<std::string> remarks;
  std::vector<Happening> nearby;
  /// The last change to the first of the fields in each run, as `replay trace` tells it. Either is
  /// empty if there was none, or that run could not be traced.
  std::string expected_change;
  std::string actual_change;
  Wording wording;
};

/// Several lines, of which the first is like `tick 1412: imp 37: hp is 12, was 15`.
std::string to_string(const Divergence& divergence);

/// Remembers the last few ticks of one run.
class RecentTicks {
 public:
  static constexpr std::int64_t kept_ticks = 5;

  void add(std::span<const Command> commands, const Report& report);
  /// Oldest first, and only the last few of each sort. If this is the actual run and the expected
  /// one is given, what only one of them had is marked.
  std::vector<Happening> happenings(const Wording& wording,
                                    const RecentTicks* expected = nullptr) const;

 private:
  struct Kept {
    Tick tick;
    std::vector<Command> commands;
    std::vector<Event> events;
    std::vector<Fault> faults;
  };

  std::vector<Happening> all(const Wording& wording) const;

  std::deque<Kept> ticks_;
};

}  // namespace sametick::replay
