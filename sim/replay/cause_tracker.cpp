#include "sim/replay/cause_tracker.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick::replay {
namespace {

/// An action that sends itself again would have a chain as long as the match.
constexpr std::size_t most_links = 6;
constexpr std::string_view more_links = "and so on";

}  // namespace

void CauseTracker::follow(const World& world) {
  world_ = &world;
  followed_since_ = world.tick();
  function_ = {};
  schedules_.clear();
}

void CauseTracker::end_tick(const Report& report) {
  origins_.clear();
  command_ = nullptr;
  for (const EntityId id : report.removed) schedules_.erase(id);
}

void CauseTracker::begin_call(std::string_view function, EntityId self,
                              WorldObserver::Ticket ticket) {
  function_ = function;
  self_ = self;
  ticket_ = ticket;
}

/// GameBuilder names functions as in `imp`, `imp:on_touch`, `imp:actions.hurt` and `choice:buy`.
std::string CauseTracker::running_function(bool with_owner) const {
  constexpr std::string_view action_mark = "actions.";
  wording_.learn(*world_, self_);
  const std::string owner = wording_.entity(self_);
  if (function_ == "rounds:join") return "the join of " + owner;
  if (function_.starts_with("rounds:")) return "the start of a round";

  const std::size_t colon = function_.find(':');
  const std::string_view name = function_.substr(colon + 1);
  std::string what = printable(name);
  if (function_.starts_with("choice:")) {
    what = "choice " + quote(name);
  } else if (name.starts_with(action_mark)) {
    what = "action " + quote(name.substr(action_mark.size()));
  } else if (colon == std::string_view::npos) {
    what = name == world_->kind(self_).thinker.function ? "think" : "thinker " + quote(name);
  }
  return with_owner ? join_text(owner, "'s ", what) : what;
}

std::string CauseTracker::without_function() const {
  if (phase_ == TickPhase::timers) return "as it came due";
  if (phase_ != TickPhase::commands || command_ == nullptr)
    return join_text("by the engine, in the ", to_string(phase_), " phase");
  const auto* input = std::get_if<SetInput>(command_);
  if (input == nullptr) return "as " + wording_.command(*command_);
  wording_.learn(*world_, world_->seat(input->player));
  return "by the input of " + wording_.player(input->player);
}

std::string CauseTracker::cause(EntityId changed) const {
  if (function_.empty()) return without_function();
  const bool is_own_action =
      changed == self_ && function_.find(":actions.") != std::string_view::npos;
  std::string text = (is_own_action ? "" : "in ") + running_function(!is_own_action);
  if (ticket_ == 0) return text;
  for (const std::string& link : origins_[ticket_ - 1]) text.append(", ").append(link);
  return text;
}

CauseTracker::Origin CauseTracker::origin_from_here(std::string_view verb,
                                                    const std::string& line) const {
  Origin origin{join_text(verb, " by ", function_.empty() ? "the host" : running_function(true),
                          line.empty() ? "" : " at ", line)};
  if (function_.empty() || ticket_ == 0) return origin;
  origin.insert(origin.end(), origins_[ticket_ - 1].begin(), origins_[ticket_ - 1].end());
  if (origin.size() > most_links) {
    origin.resize(most_links);
    origin.emplace_back(more_links);
  }
  return origin;
}

WorldObserver::Ticket CauseTracker::issue(Origin origin) {
  origins_.push_back(std::move(origin));
  return static_cast<WorldObserver::Ticket>(origins_.size());
}

WorldObserver::Ticket CauseTracker::action_queued(const std::string& line) {
  return issue(origin_from_here("sent", line));
}

void CauseTracker::action_delayed(EntityId target, const Name& action, Tick due,
                                  const std::string& line) {
  schedules_[target].actions[{due, action}].push_back(
      origin_from_here(join_text("sent in tick ", world_->tick().count), line));
}

void CauseTracker::timer_started(EntityId id, const Name& timer, const std::string& line) {
  // Most timers are only waited for, and lead to nothing.
  if (!world_->kind(id).actions.contains(timer)) return;
  schedules_[id].timers[timer] =
      origin_from_here(join_text("on a timer started in tick ", world_->tick().count), line);
}

WorldObserver::Ticket CauseTracker::delayed_action_due(EntityId target, const Name& action,
                                                       Tick due) {
  auto& actions = schedules_[target].actions;
  const auto found = actions.find({due, action});
  if (found == actions.end()) return issue({join_text("sent by tick ", followed_since_.count)});
  const WorldObserver::Ticket ticket = issue(std::move(found->second.front()));
  found->second.pop_front();
  if (found->second.empty()) actions.erase(found);
  return ticket;
}

WorldObserver::Ticket CauseTracker::timer_due(EntityId id, const Name& timer) {
  if (!world_->kind(id).actions.contains(timer)) return 0;
  const std::map<Name, Origin>& timers = schedules_[id].timers;
  const auto found = timers.find(timer);
  return issue(found != timers.end()
                   ? found->second
                   : Origin{join_text("on a timer started by tick ", followed_since_.count)});
}

}  // namespace sametick::replay
