#include "server/commands/explore.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <chrono>

#include "base/cli/exit_status.hpp"
#include "base/files/durable_file.hpp"
#include "base/json/json_text.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/coverage_output.hpp"
#include "server/commands/parallel.hpp"
#include "server/commands/progress_line.hpp"
#include "server/commands/replay_input.hpp"
#include "server/commands/test_files.hpp"
#include "server/config/configuration.hpp"
#include "sim/replay/branch.hpp"
#include "sim/testing/explorer/explorer.hpp"

namespace sametick {
namespace {

std::string counted(std::integral auto count, std::string_view noun) {
  return join_text(count, " ", noun, count == 1 ? "" : "s");
}

explorer::Subject subject_of(const ExploreOptions& options) {
  const OpenedGame game = open_game(options.game);
  MatchHost host = quiet_host(options.functions);
  host.maps = game.maps;
  if (MapFindings found = Match(game.setup, host).check_maps(); !found.problems.empty())
    throw GameError(std::move(found.problems));
  const TestFiles tests(GameFolder(options.game.folder), game, options.functions);
  tests.require_all_loaded();

  std::optional<RecordingPart> from;
  if (!options.from.empty())
    from = open_part({options.from, options.game.memory_bytes}, {.to = options.from_tick});
  const auto make_match = [game, host, from](ScriptObserver* observer) {
    MatchHost observed = host;
    observed.script_observer = observer;
    return from ? replay::branch_from(from->recording, from->last, {observed, game})
                : Match(game.setup, observed);
  };
  return {make_match, tests.invariants};
}

void search(explorer::Explorer& explorer, const ExploreOptions& options) {
  using Clock = std::chrono::steady_clock;
  constexpr std::int64_t usual_seconds = 60;
  const std::chrono::seconds limit(options.seconds + options.ticks == 0 ? usual_seconds
                                                                        : options.seconds);
  const Clock::time_point start = Clock::now();
  StatusLine status;
  do {
    for (const std::string& message : explorer.run_round()) status.print_above("found " + message);
    if (!status.is_due()) continue;
    const CoverageReport::Totals totals = explorer.coverage().totals();
    status.show(fmt::format("exploring: {} s, {} ticks, {} states, {} of {} lines, {} found",
                            (Clock::now() - start) / std::chrono::seconds(1), explorer.ticks(),
                            explorer.states(), totals.lines_run, totals.lines,
                            explorer.problems()));
  } while ((limit.count() == 0 || Clock::now() - start < limit) &&
           (options.ticks == 0 || explorer.ticks() < options.ticks));
  if (explorer.problems() > 0) status.print_above("shrinking what was found");
}

/// The message without its tick and the game's folder, which would only lengthen a file's name.
std::string finding_title(const explorer::Finding& finding, const std::filesystem::path& game) {
  std::string title = finding.message.substr(finding.message.find(": ") + 2);
  const std::string folder = printable(game.string()) + "/";
  if (const std::size_t at = title.find(folder); at != std::string::npos) {
    const bool is_of_invariant = title.starts_with("the invariant");
    title = is_of_invariant ? title.erase(at, folder.size()) : title.substr(at + folder.size());
  }
  return title;
}

}  // namespace

int run_explore(const ExploreOptions& options) {
  if (!options.coverage.empty())
    check_output(options.coverage, lcov_output, replaces_if(options.force));
  if (std::error_code ignored; exists(options.out, ignored)) {
    check_output(options.out / "finding.tick", recording_output, Replaces::anything);
  } else if (options.out != usual_failure_folder) {
    make_folders(options.out);
  }
  const std::size_t lanes = options.jobs != 0 ? options.jobs : config::usable_cores();
  explorer::Explorer explorer(
      subject_of(options), options.game.seed, lanes,
      [lanes](std::size_t items, const auto& work) { for_each_in_parallel(items, lanes, work); });
  search(explorer, options);

  const std::vector<explorer::Finding> findings = explorer.shrink_findings();
  const CoverageReport coverage = explorer.coverage();
  if (!options.coverage.empty()) write_lcov(options.coverage, coverage, options.game.folder);
  auto listed = nlohmann::ordered_json::array();
  for (const explorer::Finding& finding : findings) {
    const std::filesystem::path path =
        write_failure(options.out, finding_title(finding, options.game.folder), finding.recording);
    listed.push_back({{"message", finding.message},
                      {"recording", path.string()},
                      {"ticks", finding.ticks},
                      {"commands", finding.commands}});
    if (options.json) continue;
    fmt::print("{}\n  {}: {}, {}\n", finding.message, printable(path.string()),
               counted(finding.ticks, "tick"), counted(finding.commands, "command"));
  }
  if (options.json) {
    const CoverageReport::Totals totals = coverage.totals();
    print_json({{"ticks", explorer.ticks()},
                {"findings", listed},
                {"seed", std::to_string(options.game.seed)},
                {"lines", totals.lines},
                {"lines_run", totals.lines_run},
                {"functions_not_run", coverage.functions_not_run()}});
  } else {
    fmt::print("{}{} in {} ticks, with seed {}\n", coverage_text(coverage, "nothing"),
               counted(findings.size(), "finding"), explorer.ticks(), options.game.seed);
  }
  return findings.empty() ? exit_status::success : exit_status::failure;
}

}  // namespace sametick
