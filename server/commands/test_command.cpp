#include "server/commands/test_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "base/cli/exit_status.hpp"
#include "base/files/output_file.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/coverage_output.hpp"
#include "server/commands/junit.hpp"
#include "server/commands/parallel.hpp"
#include "server/commands/recording_test.hpp"
#include "server/commands/test_files.hpp"
#include "server/config/configuration.hpp"

namespace sametick {
namespace {

/// The line that says where to watch a scenario that has failed, or why that is not possible.
std::string leave_recording(const TestFiles::File& file, std::size_t index,
                            const std::filesystem::path& folder) try {
  const std::string title = join_text(std::filesystem::path(file.name).stem().string(), " ",
                                      file.scenarios->names()[index]);
  return "\nTo see it: sametick watch " +
         printable(write_failure(folder, title, file.scenarios->record(index)).string());
} catch (const std::runtime_error& error) {
  return join_text("\nIt has left no recording: ", error.what());
}

/// A file that cannot be read is one case, which fails.
void add_scenarios(std::vector<TestCase>& cases, const TestFiles::File& file,
                   const std::filesystem::path& failure_folder) {
  if (!file.scenarios) {
    cases.push_back(
        {file.name, "", [&file](ScriptObserver* /*observer*/) { return file.failure; }});
    return;
  }
  for (std::size_t index = 0; index < file.scenarios->names().size(); ++index) {
    const auto run = [&file, index, &failure_folder](ScriptObserver* observer) {
      std::optional<std::string> failure = file.scenarios->run(index, observer);
      if (failure) *failure += leave_recording(file, index, failure_folder);
      return failure;
    };
    cases.push_back({file.name, file.scenarios->names()[index], run});
  }
}

void add_recording(std::vector<TestCase>& cases, RecordingTest test, bool update) {
  TestCase& added = cases.emplace_back(TestCase{.file = test.file});
  added.run = [test = std::move(test), update, notes = added.notes](ScriptObserver* observer) {
    RecordingTest::Outcome outcome = test.run(update, observer);
    *notes = {std::move(outcome.moved), std::move(outcome.remark)};
    return outcome.failure;
  };
}

std::string title_of(const TestCase& test) {
  return join_text(printable(test.file), test.name.empty() ? "" : ": ", test.name);
}

void print_outcome(const TestCase& test, const TestOutcome& outcome) {
  const bool updated = !test.notes->moved.empty();
  const std::string lines = outcome.failure.value_or(test.notes->moved + test.notes->remark);
  std::string text =
      join_text(outcome.failure ? "FAIL  " : "ok    ", title_of(test), updated ? ", updated" : "");
  if (!lines.empty()) {
    for (const char byte : '\n' + lines) text.append(1, byte).append(byte == '\n' ? "      " : "");
  }
  fmt::print("{}\n", text);
  std::fflush(stdout);
}

/// Prints the outcomes in the order of the cases, each as soon as it can. `coverage` has one item
/// for each job, or none.
std::vector<TestOutcome> run_cases(std::span<const TestCase> cases, std::size_t jobs,
                                   std::span<Coverage> coverage) {
  std::vector<TestOutcome> outcomes(cases.size());
  std::vector<bool> done(cases.size());
  std::size_t printed = 0;
  std::mutex printing;
  for_each_in_parallel(cases.size(), jobs, [&](std::size_t i, std::size_t lane) {
    const auto start = std::chrono::steady_clock::now();
    try {
      outcomes[i].failure = cases[i].run(coverage.empty() ? nullptr : &coverage[lane]);
    } catch (const std::exception& error) {
      outcomes[i].failure = error.what();
    }
    outcomes[i].seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const std::lock_guard lock(printing);
    for (done[i] = true; printed < cases.size() && done[printed]; ++printed)
      print_outcome(cases[printed], outcomes[printed]);
  });
  return outcomes;
}

void report_coverage(std::span<const Coverage> parts, Match& match, const TestOptions& options) {
  Coverage all;
  for (const Coverage& part : parts) all.add(part);
  const CoverageReport report = all.report(match);
  write_lcov(options.coverage, report, options.game);
  fmt::print("{}", coverage_text(report, "no test"));
}

}  // namespace

int run_tests(const TestOptions& options) {
  if (!options.junit.empty()) check_output(options.junit, junit_output, replaces_if(options.force));
  if (!options.coverage.empty())
    check_output(options.coverage, lcov_output, replaces_if(options.force));
  const GameFolder folder(options.game);
  const OpenedGame game = open_game({.folder = options.game});
  // A game that does not load is one error, and not a failure of every test.
  Match loaded(
      game.setup,
      {.maps = game.maps, .functions = options.functions, .cpu_time_ms = thread_cpu_time_ms});

  std::vector<TestCase> cases;
  const TestFiles scripts(folder, game, options.functions);
  for (const TestFiles::File& file : scripts.files) add_scenarios(cases, file, options.out);
  for (const std::string& file : recording_test_files(folder.test_files()))
    add_recording(cases, {game, console_host(options.functions), file, scripts.invariants},
                  options.update);
  if (cases.empty()) fail(printable(options.game.string()), " has no test in its folder `tests`");
  std::erase_if(cases, [&](const TestCase& test) {
    const auto matches = [title = title_of(test)](const std::string& filter) {
      return title.find(filter) != std::string::npos;
    };
    return !options.filters.empty() &&
           std::none_of(options.filters.begin(), options.filters.end(), matches);
  });
  if (cases.empty()) fail("no test matches ", quote(options.filters.front()));

  const std::size_t jobs = options.jobs != 0 ? options.jobs : config::usable_cores();
  std::vector<Coverage> coverage(options.coverage.empty() ? 0 : jobs);
  const std::vector<TestOutcome> outcomes = run_cases(cases, jobs, coverage);
  if (!coverage.empty()) report_coverage(coverage, loaded, options);
  const auto failed =
      std::count_if(outcomes.begin(), outcomes.end(),
                    [](const TestOutcome& outcome) { return outcome.failure.has_value(); });
  fmt::print("{} passed, {} failed\n", std::ssize(cases) - failed, failed);
  if (!options.junit.empty()) write_junit(options.junit, game.setup.source.name, cases, outcomes);
  return failed == 0 ? exit_status::success : exit_status::failure;
}

}  // namespace sametick
