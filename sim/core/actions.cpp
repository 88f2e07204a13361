#include <algorithm>

#include "base/text/message.hpp"
#include "sim/core/simulation.hpp"

namespace sametick {

void Simulation::fire_timers() {
  due_now.clear();
  // What is due for an entity that is still spawning waits until that is live.
  for (auto alarm = far_alarms.begin(); alarm != far_alarms.end() && alarm->first <= tick;
       ++alarm) {
    if (store.heads[alarm->second].life == Life::live) due_now.push_back(alarm->second);
  }
  near_alarms.at(tick).drain([&](Slot slot) {
    if (store.extra(slot).alarm > tick || store.extra(slot).alarm_is_far) return;
    if (store.heads[slot].life == Life::live) {
      due_now.push_back(slot);
    } else {
      near_alarms.add(slot, tick + 1);
    }
  });
  std::sort(due_now.begin(), due_now.end());
  for (const Slot slot : due_now) {
    const KindEntry& kind = store.entry(slot);
    Extra& extra = store.edit_extra(slot);
    for (Timer& timer : extra.timers) {
      if (timer.due > tick) continue;
      enqueue(slot, kind.action(timer.name), {},
              observer != nullptr ? observer->timer_due(store.id(slot), timer.name) : 0);
      timer.due = tick + timer.period.advance(timer.carry);
    }
    for (const DelayedAction& action : extra.delayed) {
      if (action.due > tick) continue;
      enqueue(slot, kind.action(action.name), action.arguments,
              observer != nullptr
                  ? observer->delayed_action_due(store.id(slot), action.name, action.due)
                  : 0);
    }
    std::erase_if(extra.timers, [&](const Timer& timer) { return timer.due <= tick; });
    std::erase_if(extra.delayed, [&](const DelayedAction& action) { return action.due <= tick; });
    reset_alarm(slot);
    wake(slot);
  }
}

void Simulation::reset_alarm(Slot slot) {
  Extra& extra = store.edit_extra(slot);
  Tick earliest = never;
  for (const Timer& timer : extra.timers) earliest = std::min(earliest, timer.due);
  for (const DelayedAction& action : extra.delayed) earliest = std::min(earliest, action.due);
  if (earliest == extra.alarm) return;
  if (extra.alarm_is_far) far_alarms.erase({extra.alarm, slot});
  extra.alarm = earliest;
  extra.alarm_is_far = earliest != never && earliest >= tick + std::int64_t{TimingWheel::lap_ticks};
  if (extra.alarm_is_far) {
    far_alarms.emplace(earliest, slot);
  } else if (earliest != never) {
    near_alarms.add(slot, std::max(earliest, next_think()));
  }
}

void Simulation::enqueue(Slot slot, FunctionIndex function, std::span<const Value> arguments,
                         WorldObserver::Ticket ticket) {
  if (function == 0) return;
  queued.entries.push_back(
      {store.id(slot), function, static_cast<std::uint8_t>(arguments.size()), ticket});
  queued.arguments.insert(queued.arguments.end(), arguments.begin(), arguments.end());
}

void Simulation::act() {
  std::size_t chained = 0;
  // Each round runs what the round before it sent.
  for (int depth = 0; !queued.entries.empty(); ++depth) {
    std::swap(queued, running);
    if (depth > 0) chained += running.entries.size();
    if (depth >= Limits::chain_depth || chained > Limits::chained_actions) {
      fault(running.entries.front().target,
            join_text("a chain of actions was cut off at depth ", depth, ", with ",
                      running.entries.size(), " still to run: the limits are a depth of ",
                      Limits::chain_depth, " and ", Limits::chained_actions, " actions"));
      running.entries.clear();
    }
    std::span<const Value> arguments = running.arguments;
    for (const ActionQueue::Entry& action : running.entries) {
      if (store.alive(action.target)) {
        wake(action.target.slot());
        call(action.function,
             {.self = action.target, .arguments = arguments.first(action.argument_count)},
             action.ticket);
      }
      arguments = arguments.subspan(action.argument_count);
    }
    running.entries.clear();
    running.arguments.clear();
  }
}

}  // namespace sametick
