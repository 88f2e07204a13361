#include "sim/replay/verify.hpp"

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/replay/changes.hpp"
#include "sim/replay/recent_playback.hpp"
#include "sim/replay/trace.hpp"
#include "sim/replay/wording.hpp"

namespace sametick::replay {
namespace {

/// Seeking and recovery trust the keyframes, so they are held to the commands too.
std::vector<Difference> keyframe_differences(const Playback& playback) try {
  const Cursor& recorded = playback.recorded();
  if (!recorded.at_keyframe()) return {};
  return compare(recorded.keyframe(), playback.world().image());
} catch (const Error& error) {
  fail(playback.recording().source().name, ": the keyframe of tick ", playback.tick().count,
       " is damaged: ", error.what());
}

/// A comparison passes over looks and variables, and recovery loads all of the last keyframe.
void require_last_keyframe_loads(const Recording& recording, const MatchHost& host) {
  const Playback last(
      recording, {.host = {.functions = host.functions}, .start = recording.outline().last_tick});
}

class Verification {
 public:
  Verification(const Recording& recording, const VerifyOptions& options)
      : recording_(recording), options_(options), actual_(recording, options.playback) {}

  Verdict run() {
    std::optional<Divergence> divergence;
    try {
      divergence = options_.filter.empty() ? compare_all() : compare_filtered();
      if (!divergence) divergence = try_fatal_tick();
    } catch (const ScriptOverrun& overrun) {
      divergence = here();
      divergence->remarks.push_back("The playback was stopped: " + printable(overrun.what()));
    }
    const Outline& outline = recording_.outline();
    if (!divergence) return {outline.ticks()};
    add_changes(*divergence);
    if (outline.unreliable)
      divergence->remarks.push_back("The recording is unreliable: " + *outline.unreliable);
    return {std::max<std::int64_t>(0, divergence->tick - outline.first_tick - 1),
            std::move(divergence)};
  }

 private:
  Playback& playback() { return actual_.playback; }

  const Report& step() {
    const Report& report = actual_.step();
    if (options_.progress) options_.progress(report.tick);
    return report;
  }

  Divergence here(std::vector<Difference> differences = {},
                  const RecentPlayback* expected = nullptr) {
    Divergence divergence{.tick = playback().world().tick(),
                          .fields_tick = playback().world().tick(),
                          .differences = std::move(differences),
                          .wording = Wording(recording_.header())};
    if (expected != nullptr)
      divergence.wording.learn(expected->playback.world(), divergence.differences);
    divergence.wording.learn(playback().world(), divergence.differences);
    divergence.nearby = actual_.recent.happenings(
        divergence.wording, expected != nullptr ? &expected->recent : nullptr);
    recorded_game_holds_ = expected != nullptr;
    return divergence;
  }

  /// Runs the match once more, to trace the first field that differs.
  void add_changes(Divergence& divergence) const {
    if (divergence.differences.empty()) return;
    const Difference& first = divergence.differences.front();
    if (divergence.tick == recording_.outline().first_tick && options_.playback.game) {
      divergence.remarks.emplace_back(
          "The recording starts in the middle of a match, where an edit to a kind or to the map "
          "shows at once.");
      return;
    }
    divergence.actual_change =
        last_change(recording_, options_.playback, first, divergence.tick, divergence.fields_tick);
    if (!recorded_game_holds_) return;
    // With a filter, the two runs may know an entity by different ids.
    Difference recorded = first;
    if (first_expected_id_) recorded.entity = *first_expected_id_;
    divergence.expected_change = last_change(recording_, {.host = options_.playback.host}, recorded,
                                             divergence.tick, divergence.fields_tick);
  }

  /// The tick that halted a room must run, or its recording would pass with the bug still there.
  std::optional<Divergence> try_fatal_tick() {
    if (!playback().has_fatal_tick()) return std::nullopt;
    try {
      playback().step_fatal_tick();
      return std::nullopt;
    } catch (const Damaged&) {
      throw;
    } catch (const std::runtime_error& error) {
      actual_.recent.add(recording_.outline().fatal_commands, {.tick = playback().tick() + 1});
      Divergence divergence = here();
      divergence.remarks.push_back("The match still halts in this tick: " +
                                   printable(error.what()));
      return divergence;
    }
  }

  std::optional<Divergence> compare_all() {
    for (;; step()) {
      if (playback().first_difference()) return explain();
      if (!options_.playback.game) {
        if (std::vector<Difference> found = keyframe_differences(playback()); !found.empty()) {
          Divergence divergence = here(std::move(found));
          divergence.remarks.emplace_back("The keyframe does not fit the commands before it.");
          return divergence;
        }
      }
      if (playback().at_end()) break;
    }
    if (!options_.playback.game) require_last_keyframe_loads(recording_, options_.playback.host);
    return std::nullopt;
  }

  /// Says what has been edited, if anything has.
  std::optional<std::string> edits() const {
    if (!options_.playback.game) return std::nullopt;
    const std::uint32_t rules = recording_.header().setup.rules;
    std::vector<std::string> edited =
        changes(recording_, under_rules(*options_.playback.game, rules));
    if (options_.playback.newest_rules && rules != rules_version)
      edited.push_back(join_text("the rules, from version ", rules, " to ", rules_version));
    if (edited.empty()) return std::nullopt;
    return "Changed since the recording: " + comma_list(edited) + ".";
  }

  Divergence explain() {
    const std::optional<std::string> edited = edits();
    if (edited) {
      if (const auto expected =
              recent_playback_at(recording_, options_.playback.host, playback().tick())) {
        Divergence divergence = here(
            compare(expected->playback.world().image(), playback().world().image()), &*expected);
        divergence.remarks.push_back(*edited);
        return divergence;
      }
    }
    Divergence divergence = here();
    if (edited) divergence.remarks.push_back(*edited);
    divergence.remarks.emplace_back(
        "The recorded scripts do not run as they did: the engine or a C++ function has changed.");
    explain_by_keyframe(divergence);
    return divergence;
  }

  void explain_by_keyframe(Divergence& divergence) {
    const std::optional<Cursor> next = keyframe_from(recording_, divergence.tick);
    if (!next) {
      divergence.remarks.emplace_back("No keyframe follows, so the fields cannot be named.");
      return;
    }
    try {
      while (playback().tick() < next->tick()) playback().step();
    } catch (const ScriptOverrun& overrun) {
      divergence.remarks.push_back("The playback was stopped before the next keyframe: " +
                                   printable(overrun.what()));
      return;
    }
    divergence.fields_tick = next->tick();
    divergence.differences = compare(next->keyframe(), playback().world().image());
    divergence.wording.learn(playback().world(), divergence.differences);
    if (divergence.differences.empty()) {
      divergence.remarks.push_back(
          join_text("No field differs at the next keyframe, at tick ", next->tick().count, "."));
    } else if (next->tick() != divergence.tick) {
      divergence.remarks.push_back(
          join_text("Tick ", divergence.tick.count, " has no keyframe, so the fields are those of ",
                    "the next, at tick ", next->tick().count,
                    ". A recording made with --keyframes 1 has one at every tick."));
    }
  }

  std::optional<Divergence> compare_filtered() {
    FilteredComparison comparison(options_.filter);
    RecentPlayback expected(recording_, {.host = options_.playback.host});
    std::vector<Difference> found;
    for (;;) {
      const Cursor& recorded = playback().recorded();
      const bool is_faithful = !expected.playback.first_difference();
      // Only a run can tell the events. Fields can still be held to the keyframes.
      if (!is_faithful && !options_.filter.events.empty())
        return verify(recording_, {.playback = {.host = options_.playback.host}}).divergence;
      const bool may_differ = is_faithful && !recorded.has_checksum(playback().world().checksum());
      if (!options_.filter.fields.empty() && (may_differ || recorded.at_keyframe())) {
        const std::vector<Difference> more =
            comparison.fields(recorded.at_keyframe() ? recorded.keyframe().to_saved_world()
                                                     : expected.playback.world().save(),
                              playback().world().save());
        found.insert(found.end(), more.begin(), more.end());
      }
      if (!found.empty()) {
        Divergence divergence = here(std::move(found), is_faithful ? &expected : nullptr);
        first_expected_id_ = comparison.expected_id(divergence.differences.front().entity);
        if (const auto edited = edits()) divergence.remarks.push_back(*edited);
        if (!is_faithful) {
          divergence.remarks.emplace_back(
              "The recorded scripts do not run as they did, so only keyframes were compared.");
        }
        return divergence;
      }
      if (playback().at_end()) break;
      const Report& report = step();
      if (!is_faithful) continue;
      found = comparison.events(expected.step().events, expected.playback.world(), report.events,
                                playback().world());
    }
    comparison.require_all_found(expected.playback.world());
    return std::nullopt;
  }

  const Recording& recording_;
  const VerifyOptions& options_;
  RecentPlayback actual_;
  /// Whether the recorded game ran as recorded up to the divergence.
  bool recorded_game_holds_ = false;
  std::optional<EntityId> first_expected_id_;
};

}  // namespace

bool holds_between(const Recording& recording, const MatchHost& host, Tick first, Tick last,
                   const std::function<bool(Tick reached)>& go_on) {
  const bool is_last = last >= recording.outline().last_tick;
  const Tick end = is_last ? recording.outline().last_tick : Cursor(recording, last).tick();
  Playback playback(recording, {.host = host, .start = first});
  const Cursor& recorded = playback.recorded();
  for (;; playback.step()) {
    if (playback.first_difference() || !go_on(playback.tick())) return false;
    if (!keyframe_differences(playback).empty()) return false;
    if (playback.tick() >= end) break;
  }
  if (is_last) require_last_keyframe_loads(recording, host);
  if (is_last && playback.has_fatal_tick()) playback.step_fatal_tick();
  // The next stretch starts with the keyframe's variables, which no checksum covers.
  return is_last || *playback.match().save().variables == *recorded.keyframe().variables;
}

Verdict verify(const Recording& recording, const VerifyOptions& options) {
  return Verification(recording, options).run();
}

}  // namespace sametick::replay
