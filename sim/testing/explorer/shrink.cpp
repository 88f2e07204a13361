#include "sim/testing/explorer/shrink.hpp"

#include <algorithm>

namespace sametick::explorer {
namespace {

class Shrinker {
 public:
  Shrinker(Play play, const Oracle& shows_problem, const std::function<bool()>& may_go_on)
      : best_(std::move(play)), shows_problem_(shows_problem), may_go_on_(may_go_on) {}

  Play run() {
    for (std::pair<std::int64_t, std::size_t> before; before != size() && may_go_on_();) {
      before = size();
      // Large cuts come first in both ways, since each makes all later tries cheaper.
      for (std::int64_t parts = 2; parts < 4 * std::ssize(best_.commands) + 8; parts *= 2) {
        cut_commands(std::max<std::int64_t>(std::ssize(best_.commands) / parts, 1));
        cut_ticks(std::max<std::int64_t>(best_.ticks / parts, 1));
      }
      shorten_waits();
      calm_inputs();
    }
    return std::move(best_);
  }

 private:
  std::pair<std::int64_t, std::size_t> size() const { return {best_.ticks, best_.commands.size()}; }

  bool take(const Play& candidate) {
    if (candidate.ticks == 0 || !may_go_on_()) return false;
    const std::optional<std::int64_t> tick = shows_problem_(candidate);
    if (tick) best_ = candidate.part(0, *tick);
    return tick.has_value();
  }

  void cut_commands(std::int64_t count) {
    for (std::int64_t first = 0; first < std::ssize(best_.commands) && may_go_on_();) {
      Play candidate = best_;
      const auto start = candidate.commands.begin() + first;
      candidate.commands.erase(start, start + std::min(count, candidate.commands.end() - start));
      if (!take(candidate)) first += count;
    }
  }

  /// The joins and leaves of the ticks that go are kept, since all later commands need them.
  void cut_ticks(std::int64_t count) {
    for (std::int64_t after = 0; after + count < best_.ticks && may_go_on_();) {
      Play candidate{best_.ticks - count};
      for (const Play::Timed& timed : best_.commands) {
        const bool seats = std::holds_alternative<Join>(timed.command) ||
                           std::holds_alternative<Leave>(timed.command);
        if (seats || timed.tick <= after || timed.tick > after + count)
          candidate.commands.push_back({tick_without(timed.tick, after, count), timed.command});
      }
      if (!take(candidate)) after += count;
    }
  }

  static std::int64_t tick_without(std::int64_t tick, std::int64_t after, std::int64_t count) {
    return tick <= after ? tick : std::max(tick - count, after + 1);
  }

  /// The commands of the ticks that go move to the next.
  Play without_ticks(std::int64_t after, std::int64_t count) const {
    Play candidate = best_;
    candidate.ticks -= count;
    for (Play::Timed& timed : candidate.commands)
      timed.tick = tick_without(timed.tick, after, count);
    return candidate;
  }

  void shorten_waits() {
    for (std::size_t index = 0; index <= best_.commands.size() && may_go_on_(); ++index) {
      const auto gap = [&]() -> std::pair<std::int64_t, std::int64_t> {
        if (index > best_.commands.size()) return {};
        const std::int64_t after = index > 0 ? best_.commands[index - 1].tick : 0;
        const std::int64_t next =
            index < best_.commands.size() ? best_.commands[index].tick : best_.ticks;
        return {after, next - after - 1};
      };
      for (std::int64_t count = gap().second; count > 0 && may_go_on_();) {
        count = take(without_ticks(gap().first, count)) ? std::min(count, gap().second) : count / 2;
      }
    }
  }

  /// An aim or a button that plays no part would mislead whoever reads the commands.
  void calm_inputs() {
    for (std::size_t index = 0; index < best_.commands.size() && may_go_on_(); ++index) {
      const auto* set = std::get_if<SetInput>(&best_.commands[index].command);
      if (set == nullptr) continue;
      const Input calm{.move_x = set->input.move_x, .move_y = set->input.move_y};
      if (calm == set->input) continue;
      Play candidate = best_;
      std::get<SetInput>(candidate.commands[index].command).input = calm;
      take(candidate);
    }
  }

  Play best_;
  const Oracle& shows_problem_;
  const std::function<bool()>& may_go_on_;
};

}  // namespace

Play shrink(Play play, const Oracle& shows_problem, const std::function<bool()>& may_go_on) {
  return Shrinker(std::move(play), shows_problem, may_go_on).run();
}

}  // namespace sametick::explorer
