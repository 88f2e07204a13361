#include "sim/testing/explorer/finding.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "sim/replay/recorder.hpp"
#include "sim/testing/explorer/searcher.hpp"
#include "sim/testing/explorer/shrink.hpp"

namespace sametick::explorer {
namespace {

/// A few seconds, in the units of CheckedMatch::work.
constexpr std::int64_t most_shrinking_work = 600'000'000;
constexpr std::int64_t work_per_load = 40'000;

struct Sighting {
  std::int64_t tick = 0;
  std::string message;
};

std::optional<Sighting> run_until_problem(CheckedMatch& checked, const Play& play,
                                          const std::string& key) {
  std::optional<std::string> message;
  const std::int64_t ticks = play.run([&](std::span<const Command> commands) {
    for (Problem& problem : checked.step(commands)) {
      if (problem.key == key && !message) message = std::move(problem.message);
    }
    return !message && checked.report != nullptr;
  });
  return message ? std::optional(Sighting{ticks, *message}) : std::nullopt;
}

/// Runs two matches side by side, and saves and loads the second before each tick.
std::optional<Sighting> run_until_parted(CheckedMatch& straight, CheckedMatch& reloaded,
                                         const Play& play) {
  std::optional<std::string> message;
  const std::int64_t ticks = play.run([&](std::span<const Command> commands) {
    reloaded.match.load(reloaded.match.save());
    straight.work += work_per_load;
    straight.step(commands);
    reloaded.step(commands);
    if (straight.report == nullptr || reloaded.report == nullptr) return false;
    if (straight.report->checksum == reloaded.report->checksum) return true;
    const std::vector<Difference> found =
        compare(straight.match.world().image(), reloaded.match.world().image(), 1);
    message = join_text("tick ", straight.report->tick.count,
                        ": the match goes another way after a save and a load",
                        found.empty() ? "" : ": " + to_string(found.front()),
                        "; does a C++ function keep state?");
    return false;
  });
  return message ? std::optional(Sighting{ticks, *message}) : std::nullopt;
}

replay::Bytes record_play(const Subject& subject, const Play& play, bool reloads) {
  Match match = subject.make_match(nullptr);
  replay::Bytes bytes;
  replay::Recorder recorder(match, replay::encode_to([&](std::span<const std::uint8_t> more) {
                              bytes.insert(bytes.end(), more.begin(), more.end());
                            }));
  bool has_halted = false;
  play.run([&](std::span<const Command> commands) {
    if (reloads) match.load(match.save());
    try {
      match.step(commands);
      recorder.record(match, commands);
    } catch (const ScriptOverrun& overrun) {
      recorder.finish_after_failure(overrun.what(), commands);
      has_halted = true;
    }
    return !has_halted;
  });
  if (!has_halted) recorder.finish(match);
  return bytes;
}

}  // namespace

Finding make_finding(const Subject& subject, const Problem& problem, const Play& play) {
  CheckedMatch checked(subject, nullptr);
  std::optional<CheckedMatch> reloaded;
  std::string message;
  const Oracle shows_problem = [&](const Play& candidate) -> std::optional<std::int64_t> {
    checked.restart();
    checked.work += work_per_load;
    if (reloaded) reloaded->restart();
    std::optional<Sighting> sighting = reloaded
                                           ? run_until_parted(checked, *reloaded, candidate)
                                           : run_until_problem(checked, candidate, problem.key);
    if (!sighting) return std::nullopt;
    message = std::move(sighting->message);
    return sighting->tick;
  };

  std::optional<std::int64_t> tick = problem.key != reload_key ? shows_problem(play) : std::nullopt;
  if (!tick) {
    reloaded.emplace(subject, nullptr);
    tick = shows_problem(play);
  }
  Play shrunk = play;
  if (tick) {
    shrunk = shrink(play.part(0, *tick), shows_problem,
                    [&] { return checked.work < most_shrinking_work; });
  } else {
    message = two_runs_differ(checked.start.tick + play.ticks);
  }
  return {message, record_play(subject, shrunk, reloaded.has_value()), shrunk.ticks,
          shrunk.commands.size()};
}

}  // namespace sametick::explorer
