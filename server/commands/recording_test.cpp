#include "server/commands/recording_test.hpp"

#include <algorithm>
#include <set>

#include "base/files/durable_file.hpp"
#include "base/files/read_file.hpp"
#include "base/files/text_file.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/console_host.hpp"
#include "sim/replay/recorder.hpp"
#include "sim/replay/summary.hpp"
#include "sim/replay/verify.hpp"
#include "sim/testing/expectations.hpp"

namespace sametick {
namespace {

constexpr std::string_view how_to_accept = "If that is meant, run the tests with --update.";
constexpr std::uint64_t max_test_text_bytes = 16 * mebibyte;

std::optional<std::string> text_if_there(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!exists(path, ignored)) return std::nullopt;
  return read_text_file(path, max_test_text_bytes);
}

std::string lines_of(const std::vector<std::string>& lines, std::string_view indent = "") {
  std::string text;
  for (const std::string& line : lines) text += join_text(indent, line, "\n");
  return text;
}

/// The recorded commands on today's game.
struct TodaysRun {
  std::string summary;
  /// What no update can accept: script errors, and expectations that do not hold.
  std::vector<std::string> failures;
  std::optional<Tick> first_difference;
  replay::Bytes recording;
};

class RecordingTestRun {
 public:
  RecordingTestRun(const RecordingTest& test, bool update, ScriptObserver* observer)
      : test_(test),
        observer_(observer),
        path_(std::filesystem::path(test.game.setup.source.folder) / test.file),
        recording_(replay::open_recording(path_, {.most_memory_bytes = no_memory_limit})) {
    if (!recording_.outline().complete) {
      fail(recording_.source().name, ": the recording is incomplete, and ends at tick ",
           recording_.outline().last_tick.count, "; restore it, or add it again with `replay add`");
    }
    const auto ending = RecordingTest::expectations_ending;
    if (const auto text = text_if_there(std::filesystem::path(path_).replace_extension(ending))) {
      MatchSetup setup = recording_.header().setup;
      setup.source = test.game.setup.source;
      if (update) setup = under_newest_rules(std::move(setup));
      expectations_.emplace(setup, test.host,
                            std::filesystem::path(test.file).replace_extension(ending).string(),
                            *text);
    }
  }

  RecordingTest::Outcome run(bool update) {
    const ComparedParts compared = compared_parts();
    // An update moves a recording over to the newest rules.
    const replay::Verdict verdict = compare(update);
    TodaysRun today = play(update);
    if (today.failures.empty()) today.failures = broken_invariants(update);

    std::string failure = lines_of(today.failures);
    if (compared.all && verdict.ok() && today.first_difference)
      failure += two_runs_differ(*today.first_difference) + "\n";
    const std::optional<std::string> summary = text_if_there(summary_path(path_));
    const bool summary_holds =
        summary &&
        (compared.all ? replay::summary_changes(*summary, today.summary).empty()
                      : summary->find(checksum_text(replay::final_checksum(recording_))) !=
                            std::string::npos);
    if (failure.empty() && verdict.ok() && summary_holds &&
        !(update && (has_older_rules() || has_halted())))
      return {.remark = remark_on_rules()};

    // A halt is among the failures already.
    const bool holds = verdict.ok() || verdict.ticks == recording_.outline().ticks();
    std::string difference = holds ? "" : to_string(*verdict.divergence);
    if (!summary) {
      difference += printable(summary_path(path_).string()) + " is missing.\n";
    } else if (!today.summary.empty() && (!verdict.ok() || !summary_holds)) {
      const std::vector<std::string> moved = replay::summary_changes(*summary, today.summary);
      if (!moved.empty()) difference += "In the summary:\n" + lines_of(moved, "  ");
    }
    if (!failure.empty()) {
      return {.failure = failure + difference + (update ? "Nothing was updated." : ""),
              .shows_bug = holds && !today.failures.empty()};
    }
    if (!update) return {join_text(difference, how_to_accept)};
    return accept(today, verdict, summary.value_or(""));
  }

 private:
  ComparedParts compared_parts() const {
    return expectations_ ? expectations_->compared() : ComparedParts{};
  }

  bool has_older_rules() const { return recording_.header().setup.rules < rules_version; }

  bool has_halted() const { return recording_.outline().failure.has_value(); }

  replay::Verdict compare(bool newest_rules) const {
    const ComparedParts compared = compared_parts();
    replay::VerifyOptions options{{test_.host, test_.game, newest_rules},
                                  {compared.fields, compared.events}};
    options.playback.host.print = nullptr;
    return compared.all || !options.filter.empty() ? replay::verify(recording_, options)
                                                   : replay::Verdict{};
  }

  /// Where the newest rules part from a recording that holds under its own.
  std::string remark_on_rules() const {
    if (!has_older_rules()) return {};
    const replay::Verdict newest = compare(true);
    if (newest.ok()) return {};
    return join_text("It holds under version ", recording_.header().setup.rules,
                     " of the rules. New matches run version ", rules_version, ", which parts at ",
                     first_line(*newest.divergence),
                     "\nRun the tests with --update to move it over.");
  }

  static std::string first_line(const replay::Divergence& divergence) {
    const std::string text = to_string(divergence);
    return text.substr(0, text.find('\n'));
  }

  TodaysRun play(bool records) {
    TodaysRun today;
    MatchHost host = test_.host;
    host.script_observer = observer_;
    replay::Playback playback(recording_, {host, test_.game, records});
    replay::Summary summary(playback.match());
    std::optional<replay::Recorder> recorder;
    if (records) {
      recorder.emplace(playback.match(),
                       replay::encode_to([&](std::span<const std::uint8_t> bytes) {
                         today.recording.insert(today.recording.end(), bytes.begin(), bytes.end());
                       }),
                       replay::RecorderOptions{recording_.header().keyframe_ticks});
    }
    const auto follow = [&](const Report& report, std::span<const Command> commands) {
      summary.add(playback.world(), report);
      if (recorder) recorder->record(playback.match(), commands);
      if (expectations_) expectations_->follow(playback.match(), report);
    };
    const auto note_problem = [&](const Report& report) {
      // A fault of no entity is a command that did not fit, which a real match may well have.
      const auto fault = std::ranges::find_if(
          report.faults, [](const Fault& each) { return static_cast<bool>(each.entity); });
      if (fault != report.faults.end() && today.failures.empty())
        today.failures.push_back(describe(*fault, playback.world()));
    };
    try {
      while (!playback.at_end()) {
        const Report& report = playback.step();
        follow(report, playback.recorded().commands());
        note_problem(report);
      }
      // An update makes an ordinary tick of the fatal one. Until then the summary stops before it.
      if (!records) conclude(playback, summary, today);
      if (playback.has_fatal_tick()) {
        const Report& report = playback.step_fatal_tick();
        if (records) follow(report, recording_.outline().fatal_commands);
        note_problem(report);
      }
    } catch (const ScriptOverrun& overrun) {
      today.failures.push_back(
          join_text("tick ", playback.world().tick().count, ": ", printable(overrun.what())));
      return today;
    }
    if (recorder) recorder->finish(playback.match());
    if (records) conclude(playback, summary, today);
    return today;
  }

  void conclude(const replay::Playback& playback, const replay::Summary& summary,
                TodaysRun& today) {
    if (expectations_) {
      const std::vector<std::string> unmet = expectations_->finish(playback.match());
      today.failures.insert(today.failures.end(), unmet.begin(), unmet.end());
    }
    today.summary = summary.text(playback.match());
    today.first_difference = playback.first_difference();
  }

  /// They have a run of their own, so that nothing they do gets into an updated recording.
  std::vector<std::string> broken_invariants(bool newest_rules) const {
    if (test_.invariants.empty()) return {};
    MatchHost quiet = test_.host;
    quiet.print = nullptr;
    replay::Playback playback(recording_, {quiet, test_.game, newest_rules});
    Invariants invariants(playback.match(), test_.invariants);
    std::vector<std::string> messages;
    while (!playback.at_end() && messages.empty()) {
      playback.step();
      for (Invariants::Breach& breach : invariants.check())
        messages.push_back(std::move(breach.message));
    }
    return messages;
  }

  RecordingTest::Outcome accept(const TodaysRun& today, const replay::Verdict& verdict,
                                const std::string& old_summary) const {
    const replay::Verdict again =
        replay::verify(replay::Recording(replay::memory_source(today.recording),
                                         {.most_memory_bytes = no_memory_limit}),
                       {.playback = {.host = {.functions = test_.host.functions}}});
    if (!again.ok()) return {two_runs_differ(again.divergence->tick)};

    ReplacingFile recording(path_);
    recording.write(today.recording);
    recording.commit();
    replace_file(summary_path(path_), today.summary);

    std::vector<std::string> moved = replay::summary_changes(old_summary, today.summary);
    if (!verdict.ok()) moved.insert(moved.begin(), first_line(*verdict.divergence));
    if (has_older_rules())
      moved.push_back(join_text("It has moved to version ", rules_version, " of the rules."));
    return {.moved = lines_of(moved)};
  }

  const RecordingTest& test_;
  ScriptObserver* observer_;
  std::filesystem::path path_;
  replay::Recording recording_;
  std::optional<Expectations> expectations_;
};

}  // namespace

RecordingTest::Outcome RecordingTest::run(bool update, ScriptObserver* observer) const try {
  Outcome outcome = RecordingTestRun(*this, update, observer).run(update);
  if (outcome.failure && outcome.failure->ends_with('\n')) outcome.failure->pop_back();
  if (outcome.moved.ends_with('\n')) outcome.moved.pop_back();
  return outcome;
} catch (const std::runtime_error& error) {
  return {error.what()};
}

std::vector<std::string> recording_test_files(const std::vector<std::string>& test_files) {
  std::set<std::string> recordings;
  for (const std::string& file : test_files) {
    if (lower_case_extension(file) == ".tick") recordings.insert(file);
    for (const auto ending : {RecordingTest::summary_ending, RecordingTest::expectations_ending}) {
      if (file.ends_with(ending))
        recordings.insert(file.substr(0, file.size() - ending.size()) + ".tick");
    }
  }
  return {recordings.begin(), recordings.end()};
}

std::filesystem::path summary_path(std::filesystem::path recording) {
  return recording.replace_extension(RecordingTest::summary_ending);
}

}  // namespace sametick
