#pragma once

#include <functional>
#include <memory>

#include "sim/testing/explorer/finding.hpp"
#include "sim/testing/explorer/searcher.hpp"

namespace sametick::explorer {

/// Runs `work` once for each item, on as many threads as the explorer has lanes, and returns when
/// all have run. Calls that run at the same time have different lanes. It passes on what they
/// throw.
using ForEach = std::function<void(
    std::size_t items, const std::function<void(std::size_t item, std::size_t lane)>& work)>;

/// Searches a game for bugs, round by round. One seed gives the same rounds on any number of lanes.
class Explorer {
 public:
  /// Past this many, problems are no longer kept.
  static constexpr std::size_t most_findings = 32;

  /// Throws Error if the game or its invariants do not load.
  Explorer(Subject subject, std::uint64_t seed, std::size_t lanes, ForEach for_each);

  /// Returns the messages of the problems that are new. Throws Error for a faulty invariant.
  std::vector<std::string> run_round();

  /// In the order in which they were found.
  std::vector<Finding> shrink_findings() const;
  CoverageReport coverage();
  std::int64_t ticks() const { return ticks_; }
  std::size_t states() const { return archive_.states(); }
  std::size_t problems() const { return found_.size(); }

 private:
  struct Found {
    Problem problem;
    /// The shortest that has led to it.
    Play play;
  };

  void take_problems(const Job& job, const Outcome& outcome, std::vector<std::string>& news);

  Subject subject_;
  ForEach for_each_;
  std::vector<std::unique_ptr<Searcher>> searchers_;
  Archive archive_;
  Random random_;
  std::int64_t ticks_ = 0;
  std::vector<Found> found_;
};

}  // namespace sametick::explorer
