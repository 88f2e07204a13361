#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "sim/testing/explorer/checked_match.hpp"
#include "sim/testing/explorer/features.hpp"
#include "sim/testing/explorer/play.hpp"
#include "sim/testing/explorer/random.hpp"

namespace sametick::explorer {

/// A saved state, to branch from.
struct Node {
  WorldImage image;
  std::shared_ptr<const History> history;
};

/// One branch to play.
struct Job {
  std::size_t milestone = 0;
  std::shared_ptr<const Node> from;
  std::uint64_t seed = 0;
};

/// What a job has reached.
struct Outcome {
  struct Stop {
    /// Counted from the job's start.
    std::int64_t tick = 0;
    WorldImage image;
    /// Those that no job had reached, and those that none had since the job's milestone.
    std::vector<Feature> new_features;
    std::vector<std::uint64_t> new_here;
  };

  Play play;
  std::vector<Stop> stops;
  /// Each with the tick of the job at which it first showed.
  std::vector<std::pair<std::int64_t, Problem>> problems;
};

/// The states that are worth branching from, as in Go-Explore (Ecoffet and others, 2021).
///
/// A state that has reached a feature for the first time is a milestone. Places, and the states of
/// the players, count anew after each milestone, so that whoever has found the key walks the maze
/// again. Jobs only read the archive, and their outcomes are added in order, so the number of
/// threads changes nothing.
class Archive {
 public:
  explicit Archive(WorldImage start);

  /// The feature as it would be kept, if it is new.
  std::optional<Feature> if_new(const Feature& feature) const;
  bool is_new_after(std::size_t milestone, std::uint64_t feature) const {
    return !reached_after_[bit_of(milestone, feature)];
  }
  /// Whether a variable has had few enough values for each to count.
  bool counts_exactly(std::uint64_t variable) const;

  std::vector<Job> plan(std::size_t count, Random& random);
  void add(const Job& job, Outcome outcome);

  std::size_t states() const { return states_; }

 private:
  struct Milestone {
    /// The first is the milestone itself, and the newest comes last.
    std::deque<std::shared_ptr<const Node>> nodes;
    /// The variables that it has a new value of, and how many values each had by then.
    std::vector<std::pair<std::uint64_t, std::uint32_t>> variables;
    /// The jobs that it took to find, and those that it has had without a yield.
    std::int64_t effort = 0;
    std::int64_t spent = 0;
  };

  std::size_t bit_of(std::size_t milestone, std::uint64_t feature) const {
    return combine(spread(milestone), feature) % reached_after_.size();
  }
  std::uint64_t weight_of(const Milestone& milestone) const;
  void keep(Milestone& milestone, std::shared_ptr<const Node> node);
  void drop(Milestone& milestone, std::size_t node);
  void shed_memory();

  std::deque<Milestone> milestones_;
  // These two are looked up, and never iterated.
  std::unordered_set<std::uint64_t> reached_;
  std::unordered_map<std::uint64_t, std::uint32_t> values_of_;
  /// A Bloom filter with one hash, which bounds its memory in a search of any length.
  std::vector<bool> reached_after_;
  std::size_t states_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace sametick::explorer
