#include "server/commands/simulate.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <chrono>

#include "base/cli/exit_status.hpp"
#include "base/files/output_file.hpp"
#include "base/json/json_text.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/match_file.hpp"

namespace sametick {

int run_simulate(const SimulateOptions& options) {
  constexpr std::int64_t most_shown_faults = 20;
  GameChoice choice = options.game;
  choice.max_players = std::max(choice.max_players, options.bots);
  Match match = start_match(choice, console_host(options.functions));
  std::optional<MatchFile> file;
  if (!options.record.empty()) {
    check_output(options.record, recording_output, replaces_if(options.force));
    file.emplace(options.record, match, options.keyframe_ticks);
  }

  std::vector<Command> commands;
  commands.reserve(options.bots);
  for (std::uint32_t bot = 0; bot < options.bots; ++bot)
    commands.emplace_back(bot_join(static_cast<PlayerNumber>(bot)));
  std::int64_t faults = 0;
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t tick = 0; tick < options.ticks; ++tick, commands.clear()) {
    const Report& report = file ? file->step(commands) : match.step(commands);
    for (const Fault& fault : report.faults) {
      if (faults++ < most_shown_faults) fmt::print(stderr, "{}\n", describe(fault, match.world()));
    }
  }
  if (file) file->finish();

  const std::string checksum = checksum_text(match.world().checksum());
  if (faults > most_shown_faults)
    fmt::print(stderr, "and {} more script errors\n", faults - most_shown_faults);
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (const auto ticks = static_cast<double>(options.ticks); ticks > 0) {
    fmt::print(stderr, "ran in {:.2f} s: {:.3f} ms a tick, or {:.1f} times real time\n", seconds,
               1000 * seconds / ticks, ticks / match.world().rules().tick_rate / seconds);
  }
  if (options.json) {
    print_json({{"ticks", options.ticks}, {"checksum", checksum}, {"script_errors", faults}});
  } else {
    fmt::print("{} ticks, checksum {}\n", options.ticks, checksum);
  }
  return exit_status::success;
}

}  // namespace sametick
