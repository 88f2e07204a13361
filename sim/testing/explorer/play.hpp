#pragma once

#include <memory>
#include <span>
#include <vector>

#include <sametick/sim/commands.hpp>

namespace sametick::explorer {

/// Some ticks of a match, and their commands.
struct Play {
  struct Timed {
    /// Counted from 1.
    std::int64_t tick = 0;
    Command command;
  };

  void add_tick(std::span<const Command> given) {
    ++ticks;
    for (const Command& command : given) commands.push_back({ticks, command});
  }
  void append(const Play& later) {
    for (const Timed& timed : later.commands)
      commands.push_back({ticks + timed.tick, timed.command});
    ticks += later.ticks;
  }
  /// The ticks after `after`, up to `last`.
  Play part(std::int64_t after, std::int64_t last) const {
    Play cut{last - after};
    for (const Timed& timed : commands) {
      if (timed.tick > after && timed.tick <= last)
        cut.commands.push_back({timed.tick - after, timed.command});
    }
    return cut;
  }

  /// Gives each tick's commands to a function, for as long as that returns true. Returns the number
  /// of ticks that it gave.
  template <typename Step>
  std::int64_t run(Step&& step) const {
    std::vector<Command> due;
    auto next = commands.begin();
    for (std::int64_t tick = 1; tick <= ticks; ++tick, due.clear()) {
      for (; next != commands.end() && next->tick == tick; ++next) due.push_back(next->command);
      if (!step(std::span<const Command>(due))) return tick;
    }
    return ticks;
  }

  std::int64_t ticks = 0;
  /// In the order of their ticks.
  std::vector<Timed> commands;
};

/// All that led to a state, as a chain of parts that later states share.
struct History {
  /// The whole parts that cover at least so many of the last ticks.
  Play last(std::int64_t wanted_ticks) const {
    std::vector<const Play*> parts;
    std::int64_t covered = 0;
    for (const History* at = this; at != nullptr && covered < wanted_ticks; at = at->before.get()) {
      parts.push_back(&at->part);
      covered += at->part.ticks;
    }
    Play play;
    for (; !parts.empty(); parts.pop_back()) play.append(*parts.back());
    return play;
  }

  std::shared_ptr<const History> before;
  Play part;
  /// Of all the parts together.
  std::int64_t ticks = 0;
};

}  // namespace sametick::explorer
