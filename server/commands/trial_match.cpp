#include "server/commands/trial_match.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "base/text/message.hpp"
#include "server/commands/console_host.hpp"
#include "sim/screen/resolve.hpp"

namespace sametick {
namespace {

constexpr std::uint32_t trial_bots = 4;
constexpr std::uint32_t trial_people = 2;
constexpr std::size_t max_trial_problems = 50;
constexpr std::int64_t ticks_between_reloads = 100;

class Trial {
 public:
  /// With `reloads`, the match is saved and loaded now and then, as a restart would.
  Trial(const OpenedGame& game, const MatchHost& host, bool reloads)
      : match_(game.setup, host), reloads_(reloads) {}

  void play(int seconds_per_map) try {
    const std::int64_t ticks_per_map =
        std::int64_t{seconds_per_map} * match_.world().rules().tick_rate;
    const std::uint32_t seats = std::min(match_.setup().max_players, trial_bots + trial_people);
    const auto person = [](std::uint32_t number) {
      return Join{static_cast<PlayerNumber>(number), join_text("Player ", number + 1)};
    };
    for (std::uint32_t number = 0; number < seats; ++number) {
      commands_.emplace_back(number < trial_people ? person(number)
                                                   : bot_join(static_cast<PlayerNumber>(number)));
    }
    step();
    for (const std::string& map :
         match_.setup().map.empty() ? match_.map_names() : std::vector{match_.setup().map}) {
      if (round_state(match_.world()).map != map) commands_.emplace_back(change_map_command(map));
      for (std::int64_t tick = 0; tick < ticks_per_map; ++tick) {
        if (tick == ticks_per_map * 3 / 4)
          commands_.insert(commands_.end(), {Leave{PlayerNumber{0}}, person(0)});
        for (std::uint32_t number = 0; number < std::min(seats, trial_people); ++number)
          act_at_random(static_cast<PlayerNumber>(number));
        step();
      }
    }
  } catch (const ScriptOverrun& overrun) {
    problems.push_back(join_text("tick ", match_.world().tick().count, ": ", overrun.what()));
  }

  std::vector<std::string> problems;
  std::vector<std::uint64_t> checksums;

 private:
  void step() {
    const Report& report = match_.step(commands_);
    commands_.clear();
    checksums.push_back(report.checksum);
    for (const Fault& fault : report.faults) note(fault);
    if (reloads_ && report.tick.count % ticks_between_reloads == 0) match_.load(match_.save());
  }

  void note(const Fault& fault) {
    if (problems.size() < max_trial_problems && seen_.emplace(place_of(fault)).second)
      problems.push_back(describe(fault, match_.world()));
  }

  void act_at_random(PlayerNumber player) {
    if (random_() % 8 == 0) {
      const auto axis = [&] {
        return static_cast<std::int8_t>((static_cast<int>(random_() % 3) - 1) * 127);
      };
      const auto bits = [&] { return static_cast<std::uint16_t>(random_()); };
      commands_.emplace_back(SetInput{
          player, {.move_x = axis(), .move_y = axis(), .aim_angle = bits(), .buttons = bits()}});
    }
    const std::vector<Menu>& menus = match_.presentation().menus;
    if (menus.empty() || random_() % 30 != 0) return;
    // A client can send a choice whether or not its menu is shown.
    const World& world = match_.world();
    if (!world.seat(player)) return;
    std::vector<Choose> offered = screen::all_choices(
        menus[random_() % menus.size()], match_.presentation(), world, player,
        Cell{static_cast<int>(random_() % 64), static_cast<int>(random_() % 64)});
    if (!offered.empty()) commands_.emplace_back(std::move(offered[random_() % offered.size()]));
  }

  Match match_;
  bool reloads_;
  std::mt19937 random_;
  std::vector<Command> commands_;
  std::set<std::string> seen_;
};

}  // namespace

TrialResult try_game(const OpenedGame& game, MatchHost host, int seconds_per_map) {
  host.maps = game.maps;
  Trial first(game, host, false);
  first.play(seconds_per_map);
  TrialResult result{std::ssize(first.checksums), std::move(first.problems)};
  if (!result.problems.empty()) return result;

  host.print = nullptr;
  Trial second(game, host, true);
  second.play(seconds_per_map);
  const auto closing = std::mismatch(first.checksums.begin(), first.checksums.end(),
                                     second.checksums.begin(), second.checksums.end());
  if (first.checksums != second.checksums)
    result.problems.push_back(two_runs_differ({closing.first - first.checksums.begin() + 1}));
  return result;
}

}  // namespace sametick
