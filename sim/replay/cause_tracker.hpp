#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "sim/core/world_observer.hpp"
#include "sim/replay/wording.hpp"

namespace sametick::replay {

/// Knows at each moment of a tick why the code that is running runs: the function, who sent its
/// action or started its timer, and so on back.
class CauseTracker {
 public:
  /// The wording must outlive it.
  explicit CauseTracker(Wording& wording) : wording_(wording) {}

  /// What was sent or started up to the world's tick has no known origin.
  void follow(const World& world);
  void end_tick(const Report& report);

  void begin_phase(TickPhase phase) { phase_ = phase; }
  void begin_command(const Command& command) { command_ = &command; }
  void begin_call(std::string_view function, EntityId self, WorldObserver::Ticket ticket);
  void end_call() { function_ = {}; }

  // Each takes the line of the script that is running, which may be empty.
  WorldObserver::Ticket action_queued(const std::string& line);
  void action_delayed(EntityId target, const Name& action, Tick due, const std::string& line);
  void timer_started(EntityId id, const Name& timer, const std::string& line);

  WorldObserver::Ticket delayed_action_due(EntityId target, const Name& action, Tick due);
  WorldObserver::Ticket timer_due(EntityId id, const Name& timer);

  /// Why an entity, which may be null, changes now. As in `action "hurt", sent by arrow 52's
  /// on_touch at heroes.lua:80`, `in imp 37's think` or `by the input of player Ann`.
  std::string cause(EntityId changed) const;

 private:
  /// The links of a chain, nearest first.
  using Origin = std::vector<std::string>;

  struct Schedule {
    std::map<Name, Origin> timers;
    std::map<std::pair<Tick, Name>, std::deque<Origin>> actions;
  };

  std::string running_function(bool with_owner) const;
  std::string without_function() const;
  Origin origin_from_here(std::string_view verb, const std::string& line) const;
  WorldObserver::Ticket issue(Origin origin);

  Wording& wording_;
  const World* world_ = nullptr;
  Tick followed_since_;
  TickPhase phase_ = TickPhase::commit;
  const Command* command_ = nullptr;
  /// Empty between calls.
  std::string_view function_;
  EntityId self_;
  WorldObserver::Ticket ticket_ = 0;
  /// Those of this tick's actions, by ticket, from 1.
  std::vector<Origin> origins_;
  std::map<EntityId, Schedule> schedules_;
};

}  // namespace sametick::replay
