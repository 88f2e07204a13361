#include "sim/testing/explorer/archive.hpp"

#include <algorithm>

namespace sametick::explorer {
namespace {

/// A variable with more values than this is a clock or a score, whose every value is no progress.
constexpr std::uint32_t most_exact_values = 128;
constexpr std::size_t most_nodes_per_milestone = 16;
constexpr std::size_t most_archive_bytes = std::size_t{512} << 20;
/// What any milestone is taken to have cost, in jobs.
constexpr std::int64_t least_effort = 8;
/// One job in so many starts a match afresh, with other players or on another map.
constexpr std::size_t jobs_per_fresh_start = 24;
/// A job that overruns takes as long as a thousand others.
constexpr std::int64_t cost_of_overrun = 1000;

}  // namespace

Archive::Archive(WorldImage start) : reached_after_(std::size_t{1} << 28) {
  keep(milestones_.emplace_back(),
       std::make_shared<const Node>(Node{std::move(start), std::make_shared<const History>()}));
}

bool Archive::counts_exactly(std::uint64_t variable) const {
  const auto found = values_of_.find(variable);
  return found == values_of_.end() || found->second < most_exact_values;
}

std::optional<Feature> Archive::if_new(const Feature& feature) const {
  if (reached_.contains(feature.exact)) return std::nullopt;
  if (counts_exactly(feature.variable)) return feature;
  if (reached_.contains(feature.rough)) return std::nullopt;
  return Feature{feature.variable, feature.rough, feature.rough};
}

/// A milestone gets jobs in proportion to what it took to find, and first of all while it is new.
/// One whose variable has since had later values is soon left for those.
std::uint64_t Archive::weight_of(const Milestone& milestone) const {
  if (milestone.nodes.empty()) return 0;
  std::int64_t later_values = milestone.variables.empty() ? 0 : INT32_MAX;
  for (const auto& [variable, values] : milestone.variables)
    later_values = std::min<std::int64_t>(later_values, values_of_.at(variable) - values);
  const std::int64_t patience = least_effort + milestone.effort;
  const std::int64_t share = (patience << 20) / ((patience + milestone.spent) * (1 + later_values));
  return static_cast<std::uint64_t>(1 + share * share);
}

std::vector<Job> Archive::plan(std::size_t count, Random& random) {
  std::vector<std::uint64_t> sums;
  sums.reserve(milestones_.size());
  for (const Milestone& milestone : milestones_)
    sums.push_back((sums.empty() ? 0 : sums.back()) + weight_of(milestone));
  std::vector<Job> jobs;
  while (jobs.size() < count) {
    const bool is_fresh = random.below(jobs_per_fresh_start) == 0;
    const auto drawn = std::ranges::upper_bound(sums, random.below(sums.back()));
    const auto index = static_cast<std::size_t>(is_fresh ? 0 : drawn - sums.begin());
    Milestone& milestone = milestones_[index];
    ++milestone.spent;
    const std::size_t nodes = milestone.nodes.size();
    std::size_t node = random.below(nodes);
    node = std::max(node, random.below(nodes));
    if (is_fresh || random.percent(50)) node = 0;
    jobs.push_back({index, milestone.nodes[node], random.bits()});
  }
  return jobs;
}

void Archive::add(const Job& job, Outcome outcome) {
  Milestone& origin = milestones_[job.milestone];
  const std::int64_t effort = std::max(origin.spent, origin.effort * 3 / 4);
  std::size_t current = job.milestone;
  bool has_yielded = false;
  for (Outcome::Stop& stop : outcome.stops) {
    Milestone next{.effort = effort};
    for (const Feature& feature : stop.new_features) {
      const std::optional<Feature> fresh = if_new(feature);
      if (!fresh) continue;
      reached_.insert({fresh->exact, fresh->rough});
      next.variables.emplace_back(fresh->variable, ++values_of_[fresh->variable]);
    }
    bool is_new = !next.variables.empty();
    if (is_new) {
      current = milestones_.size();
      milestones_.push_back(std::move(next));
    }
    for (const std::uint64_t feature : stop.new_here) {
      is_new |= is_new_after(current, feature);
      reached_after_[bit_of(current, feature)] = true;
    }
    if (!is_new) continue;
    has_yielded = true;
    const std::shared_ptr<const History>& before = job.from->history;
    keep(milestones_[current],
         std::make_shared<const Node>(
             Node{std::move(stop.image),
                  std::make_shared<const History>(History{before, outcome.play.part(0, stop.tick),
                                                          before->ticks + stop.tick})}));
  }
  if (has_yielded && origin.spent > 0) --origin.spent;
  for (const auto& [tick, problem] : outcome.problems)
    origin.spent += problem.halts ? cost_of_overrun : 0;
  shed_memory();
}

void Archive::keep(Milestone& milestone, std::shared_ptr<const Node> node) {
  ++states_;
  bytes_ += node->image.size_bytes();
  milestone.nodes.push_back(std::move(node));
  if (milestone.nodes.size() > most_nodes_per_milestone) drop(milestone, 1);
}

void Archive::drop(Milestone& milestone, std::size_t node) {
  --states_;
  bytes_ -= milestone.nodes[node]->image.size_bytes();
  milestone.nodes.erase(milestone.nodes.begin() + static_cast<std::ptrdiff_t>(node));
}

void Archive::shed_memory() {
  while (bytes_ > most_archive_bytes) {
    // The first milestone holds the start, which stays.
    const auto least = std::ranges::min_element(
        milestones_.begin() + 1, milestones_.end(), {},
        [&](const Milestone& each) { return each.nodes.empty() ? UINT64_MAX : weight_of(each); });
    if (least == milestones_.end() || least->nodes.empty()) return;
    while (!least->nodes.empty()) drop(*least, 0);
  }
}

}  // namespace sametick::explorer
