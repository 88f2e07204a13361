#include "sim/testing/explorer/searcher.hpp"

#include <algorithm>
#include <utility>

#include "sim/testing/explorer/command_generator.hpp"

namespace sametick::explorer {
namespace {

constexpr std::size_t most_stops_per_job = 6;
constexpr int most_moves_per_job = 24;
/// A job goes on after a move that has reached nothing new with this chance.
constexpr std::size_t go_on_percent = 75;
/// No finding is longer than this, so that it can be shrunk and watched.
constexpr std::int64_t longest_history_s = 1800;
constexpr std::size_t jobs_per_reload_check = 12;

}  // namespace

class Searcher::Run {
 public:
  Run(Searcher& searcher, const Job& job, const Archive& archive)
      : searcher_(searcher),
        match_(searcher.match()),
        world_(match_.world()),
        job_(job),
        archive_(archive),
        random_(job.seed) {}

  Outcome play() {
    match_.load(job_.from->image);
    searcher_.lines_.take(features_);
    features_.clear();
    CommandGenerator generator({match_, searcher_.arguments_, *job_.from->history, outcome_.play,
                                [this](Cell cell) {
                                  return archive_.is_new_after(job_.milestone,
                                                               place_feature(world_, cell));
                                }},
                               random_);
    bool goes_on = true;
    for (int moves = 1; goes_on; ++moves) {
      const std::size_t stops_before = outcome_.stops.size();
      generator.begin_move();
      for (std::vector<Command> commands; may_step() && generator.next(commands); commands.clear())
        step(commands);
      if (has_halted_) return std::move(outcome_);
      goes_on = may_step() && moves < most_moves_per_job &&
                (outcome_.stops.size() > stops_before || random_.percent(go_on_percent));
      // A save costs as much as a hundred small ticks, so the variables are seldom looked at.
      if (!goes_on || generator.has_chosen()) look_at_variables();
      if (!stop_.new_here.empty()) make_stop();
    }
    if (random_.below(jobs_per_reload_check) == 0) check_reload();
    return std::move(outcome_);
  }

 private:
  bool may_step() const {
    return !has_halted_ && outcome_.stops.size() < most_stops_per_job &&
           job_.from->history->ticks + outcome_.play.ticks <
               longest_history_s * world_.rules().tick_rate;
  }

  void step(std::span<const Command> commands) {
    outcome_.play.add_tick(commands);
    for (Problem& problem : searcher_.checked_.step(commands)) {
      has_halted_ |= problem.halts;
      if (problem_keys_.insert(problem.key).second)
        outcome_.problems.emplace_back(outcome_.play.ticks, std::move(problem));
    }
    if (has_halted_) return;
    checksums_.push_back(searcher_.checked_.report->checksum);
    searcher_.lines_.take(features_);
    add_state_features(world_, *searcher_.checked_.report, features_);
    for (const EntityId seat : world_.seats()) {
      const EntityId entity = world_.player(seat).bot ? EntityId{} : world_.controlled_by(seat);
      if (entity) note_here(place_feature(world_, Cell::at(world_.position(entity))));
    }
    sift_features();
  }

  void look_at_variables() {
    if (outcome_.play.ticks == 0) return;
    add_variable_features(match_.save(), features_);
    sift_features();
  }

  void note_here(std::uint64_t feature) {
    if (archive_.is_new_after(job_.milestone, feature) && seen_here_.insert(feature).second)
      stop_.new_here.push_back(feature);
  }

  /// A first-time feature may be gone again in the next tick, so it is saved at once.
  void sift_features() {
    for (const Feature& feature : features_) {
      const std::optional<Feature> fresh = archive_.if_new(feature);
      if (fresh && seen_.insert(fresh->exact).second) stop_.new_features.push_back(feature);
      if (feature.recurs && archive_.counts_exactly(feature.variable)) note_here(feature.exact);
    }
    features_.clear();
    if (!stop_.new_features.empty()) make_stop();
  }

  void make_stop() {
    stop_.tick = outcome_.play.ticks;
    stop_.image = match_.save();
    outcome_.stops.push_back(std::exchange(stop_, {}));
  }

  /// Plays the job again, with a save and a load in its middle.
  void check_reload() {
    if (checksums_.empty()) return;
    const std::size_t reload_after = random_.below(checksums_.size());
    match_.load(job_.from->image);
    std::size_t done = 0;
    bool holds = true;
    const std::int64_t ticks = outcome_.play.run([&](std::span<const Command> commands) {
      if (done == reload_after) match_.load(match_.save());
      searcher_.checked_.step(commands);
      searcher_.lines_.take(features_);
      features_.clear();
      const Report* report = searcher_.checked_.report;
      return holds = report != nullptr && report->checksum == checksums_[done++];
    });
    if (!holds) outcome_.problems.emplace_back(ticks, Problem{std::string(reload_key)});
  }

  Searcher& searcher_;
  Match& match_;
  const World& world_;
  const Job& job_;
  const Archive& archive_;
  Random random_;
  Outcome outcome_;
  Outcome::Stop stop_;
  std::vector<Feature> features_;
  std::vector<std::uint64_t> checksums_;
  // These two are looked up, and never iterated.
  std::unordered_set<std::uint64_t> seen_;
  std::unordered_set<std::uint64_t> seen_here_;
  std::set<std::string> problem_keys_;
  bool has_halted_ = false;
};

Outcome Searcher::run(const Job& job, const Archive& archive) {
  return Run(*this, job, archive).play();
}

}  // namespace sametick::explorer
