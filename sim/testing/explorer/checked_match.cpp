#include "sim/testing/explorer/checked_match.hpp"

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick::explorer {

CheckedMatch::CheckedMatch(const Subject& subject, ScriptObserver* observer)
    : match(subject.make_match(observer)),
      start(match.save()),
      sandbox_(match.sandbox()),
      invariants_(match, subject.invariants) {}

std::vector<Problem> CheckedMatch::step(std::span<const Command> commands) {
  constexpr std::int64_t work_per_tick = 200;
  constexpr std::int64_t work_per_awake_entity = 30;
  const World& world = match.world();
  try {
    report = &match.step(commands);
  } catch (const ScriptOverrun& overrun) {
    report = nullptr;
    work += sandbox_.work_done();
    // An endless loop is stopped at any of its lines.
    const std::string_view message = overrun.what();
    return {{join_text("overrun ", message.substr(0, message.find(".lua:"))),
             join_text("tick ", world.tick().count, ": ", printable(message)), true}};
  }
  work += sandbox_.work_done() + work_per_tick +
          work_per_awake_entity * static_cast<std::int64_t>(world.awake_count());
  std::vector<Problem> problems;
  for (const Fault& fault : report->faults) {
    // A fault of no entity is a command that did not fit, which a real match may well have.
    if (fault.entity) problems.push_back({std::string(place_of(fault)), describe(fault, world)});
  }
  for (Invariants::Breach& breach : invariants_.check())
    problems.push_back({"invariant " + breach.name, std::move(breach.message)});
  return problems;
}

}  // namespace sametick::explorer
