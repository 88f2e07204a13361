#include "sim/testing/explorer/explorer.hpp"

#include <algorithm>

namespace sametick::explorer {
namespace {

/// Enough to keep many cores busy, and few enough that progress is soon built on.
constexpr std::size_t jobs_per_round = 48;

std::vector<std::unique_ptr<Searcher>> make_searchers(const Subject& subject, std::size_t lanes) {
  std::vector<std::unique_ptr<Searcher>> searchers(lanes);
  for (std::unique_ptr<Searcher>& searcher : searchers)
    searcher = std::make_unique<Searcher>(subject);
  return searchers;
}

}  // namespace

Explorer::Explorer(Subject subject, std::uint64_t seed, std::size_t lanes, ForEach for_each)
    : subject_(std::move(subject)),
      for_each_(std::move(for_each)),
      searchers_(make_searchers(subject_, lanes)),
      archive_(searchers_.front()->start()),
      random_(mix(seed)) {}

std::vector<std::string> Explorer::run_round() {
  const std::vector<Job> jobs = archive_.plan(jobs_per_round, random_);
  std::vector<Outcome> outcomes(jobs.size());
  for_each_(jobs.size(), [&](std::size_t job, std::size_t lane) {
    outcomes[job] = searchers_[lane]->run(jobs[job], archive_);
  });
  std::vector<std::string> news;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    ticks_ += outcomes[job].play.ticks;
    take_problems(jobs[job], outcomes[job], news);
    archive_.add(jobs[job], std::move(outcomes[job]));
  }
  return news;
}

void Explorer::take_problems(const Job& job, const Outcome& outcome,
                             std::vector<std::string>& news) {
  const History& history = *job.from->history;
  for (const auto& [tick, problem] : outcome.problems) {
    const auto known = std::ranges::find(found_, problem.key,
                                         [](const Found& found) { return found.problem.key; });
    const bool is_new = known == found_.end();
    if (is_new ? found_.size() == most_findings : history.ticks + tick >= known->play.ticks)
      continue;
    Play play = history.last(INT64_MAX);
    play.append(outcome.play.part(0, tick));
    (is_new ? found_.emplace_back() : *known) = {problem, std::move(play)};
    if (is_new)
      news.push_back(problem.key == reload_key ? "a difference after a save and a load"
                                               : problem.message);
  }
}

std::vector<Finding> Explorer::shrink_findings() const {
  std::vector<Finding> findings(found_.size());
  for_each_(found_.size(), [&](std::size_t index, std::size_t /*lane*/) {
    findings[index] = make_finding(subject_, found_[index].problem, found_[index].play);
  });
  return findings;
}

CoverageReport Explorer::coverage() {
  Coverage all;
  for (const std::unique_ptr<Searcher>& searcher : searchers_) all.add(searcher->coverage());
  return all.report(searchers_.front()->match());
}

}  // namespace sametick::explorer
