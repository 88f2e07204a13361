#include <algorithm>

#include "base/text/message.hpp"
#include "sim/replay/changes.hpp"
#include "sim/replay/recent_playback.hpp"
#include "sim/replay/trace.hpp"
#include "sim/replay/verify.hpp"
#include "sim/replay/wording.hpp"

namespace sametick::replay {
namespace {

std::string coverage_text(const Recording& recording) {
  return join_text(recording.source().name, " has ticks ", recording.outline().first_tick.count,
                   " to ", recording.outline().last_tick.count);
}

/// Explains a divergence by the first keyframe that both recordings have, for when this engine
/// cannot run them again.
void explain_by_keyframes(Cursor first, Cursor second, Divergence& divergence) {
  const auto at_keyframes = [&] { return first.at_keyframe() && second.at_keyframe(); };
  while (!at_keyframes() && !first.at_end() && !second.at_end()) {
    first.advance();
    second.advance();
  }
  constexpr std::string_view cause = "A recording does not run on this engine as it was recorded";
  if (!at_keyframes()) {
    divergence.remarks.push_back(join_text(cause, ", and no keyframe of both follows."));
    return;
  }
  divergence.wording.learn_players(first.keyframe().to_saved_world());
  divergence.fields_tick = first.tick();
  divergence.differences = compare(first.keyframe(), second.keyframe());
  divergence.remarks.push_back(join_text(
      cause, ", so the fields are those of the keyframes at tick ", first.tick().count, "."));
}

Divergence explain_parting(const Cursor& first, const Cursor& second, const MatchHost& host) {
  Divergence divergence{.tick = first.tick(),
                        .fields_tick = first.tick(),
                        .wording = Wording(first.recording().header())};
  const std::vector<std::string> changed =
      changes(first.recording().header().setup, second.recording().header().setup);
  if (!changed.empty())
    divergence.remarks.push_back("The recordings differ in " + comma_list(changed) + ".");
  const auto expected = recent_playback_at(first.recording(), host, first.tick());
  const auto actual = recent_playback_at(second.recording(), host, first.tick());
  if (expected && actual) {
    divergence.differences =
        compare(expected->playback.world().image(), actual->playback.world().image());
    divergence.wording.learn(expected->playback.world(), divergence.differences);
    divergence.wording.learn(actual->playback.world(), divergence.differences);
    divergence.nearby = actual->recent.happenings(divergence.wording, &expected->recent);
    const auto change_in = [&](const Cursor& side) {
      return divergence.differences.empty()
                 ? ""
                 : last_change(side.recording(), {.host = host}, divergence.differences.front(),
                               side.tick(), side.tick());
    };
    divergence.expected_change = change_in(first);
    divergence.actual_change = change_in(second);
  } else {
    explain_by_keyframes(first, second, divergence);
  }
  return divergence;
}

bool same_commands(const Cursor& first, const Cursor& second) {
  return std::equal(first.commands().begin(), first.commands().end(), second.commands().begin(),
                    second.commands().end());
}

}  // namespace

Verdict diff(const Recording& first, const Recording& second, const MatchHost& host,
             const Progress& progress) {
  const auto [earliest, start] =
      std::minmax(first.outline().first_tick, second.outline().first_tick);
  const auto [end, latest] = std::minmax(first.outline().last_tick, second.outline().last_tick);
  const std::string coverage = coverage_text(first) + ", and " + coverage_text(second) + ".";
  if (start > end)
    return {0, Divergence{earliest, earliest, {}, {"They have no tick in common: " + coverage}}};

  Cursor left(first, start);
  Cursor right(second, start);
  left.advance_to(start);
  right.advance_to(start);
  for (;;) {
    const bool commands_differ = left.tick() != start && !same_commands(left, right);
    if (commands_differ || left.short_checksum() != right.short_checksum()) {
      Divergence divergence = explain_parting(left, right, host);
      if (commands_differ) divergence.remarks.emplace_back("The commands of that tick differ.");
      return {std::max<std::int64_t>(0, left.tick() - start - 1), std::move(divergence)};
    }
    if (left.tick() == end) break;
    left.advance();
    right.advance();
    if (progress) progress(left.tick());
  }
  if (earliest == start && end == latest) return {end - start};
  const Tick lone = earliest != start ? earliest : end + 1;
  return {
      end - start,
      Divergence{lone, lone, {}, {"They agree on all the ticks that both have, but " + coverage}}};
}

}  // namespace sametick::replay
