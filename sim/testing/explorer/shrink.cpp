#include "sim/testing/explorer/shrink.hpp"

#include <algorithm>
#include <set>

namespace sametick::explorer {
namespace {

template <typename Visit>
void for_each_named_entity(Play& play, const Visit& visit) {
  for (Play::Timed& timed : play.commands) {
    auto* const choose = std::get_if<Choose>(&timed.command);
    for (Value& argument : choose != nullptr ? std::span(choose->arguments) : std::span<Value>()) {
      if (argument.type() == Type::entity) visit(argument);
    }
  }
}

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
      cut_pairs();
      merge_players();
      cut_joins();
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

  /// Some commands undo each other, and neither can go alone.
  void cut_pairs() {
    constexpr std::int64_t most_commands = 32;
    if (std::ssize(best_.commands) > most_commands) return;
    for (std::int64_t first = 0; first < std::ssize(best_.commands); ++first) {
      for (std::int64_t second = first + 1; second < std::ssize(best_.commands);) {
        Play candidate = best_;
        candidate.commands.erase(candidate.commands.begin() + second);
        candidate.commands.erase(candidate.commands.begin() + first);
        if (!take(candidate)) ++second;
      }
    }
  }

  /// Without a join, the entities that came later have lower ids, which choices must then name.
  void cut_joins() {
    for (std::size_t index = 0; index < best_.commands.size() && may_go_on_();) {
      if (!std::holds_alternative<Join>(best_.commands[index].command) || !cut_join(index)) ++index;
    }
  }

  bool cut_join(std::size_t index) {
    constexpr std::uint64_t most_entities_of_a_player = 3;
    std::set<EntityId> named;
    for_each_named_entity(best_, [&](Value& argument) { named.insert(argument.entity()); });
    for (const EntityId first : named) {
      for (std::uint64_t fewer = 1; fewer <= most_entities_of_a_player; ++fewer) {
        Play candidate = best_;
        candidate.commands.erase(candidate.commands.begin() + static_cast<std::ptrdiff_t>(index));
        for_each_named_entity(candidate, [&](Value& argument) {
          const EntityId id = argument.entity();
          if (id.slot() >= first.slot() && id.slot() > fewer) argument = EntityId{id.value - fewer};
        });
        if (take(candidate)) return true;
      }
    }
    return false;
  }

  /// Has the first player do what another did, who then need not join.
  void merge_players() {
    std::vector<PlayerNumber> players;
    for (const Play::Timed& timed : best_.commands) {
      if (const auto* join = std::get_if<Join>(&timed.command)) players.push_back(join->player);
    }
    for (const PlayerNumber other : players) {
      if (other == players.front()) continue;
      Play candidate{best_.ticks};
      for (Play::Timed timed : best_.commands) {
        const auto* join = std::get_if<Join>(&timed.command);
        if (join != nullptr && join->player == other) continue;
        if (auto* choose = std::get_if<Choose>(&timed.command); choose && choose->player == other)
          choose->player = players.front();
        if (auto* input = std::get_if<SetInput>(&timed.command); input && input->player == other)
          input->player = players.front();
        candidate.commands.push_back(std::move(timed));
      }
      take(candidate);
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
