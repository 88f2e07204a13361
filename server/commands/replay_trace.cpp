// `replay trace`.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/cli/exit_status.hpp"
#include "base/json/json_text.hpp"
#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/entity_argument.hpp"
#include "server/commands/progress_line.hpp"
#include "server/commands/replay_input.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/json/value_json.hpp"
#include "sim/replay/trace.hpp"

namespace sametick {
namespace {

/// Scripts call a seat a player.
std::string_view script_name_of(const Name& kind) {
  return kind == "seat" ? "player" : kind.view();
}

/// Throws Error unless steps such as `[2].price` lead to a part that can change by itself.
void require_path(const StateSpec& state, std::string_view steps) {
  for (const StateSpec* spec = &state; !steps.empty();) {
    const std::size_t end = std::min(steps.find_first_of(".[", 1), steps.size());
    const std::string_view step = std::exchange(steps, steps.substr(end)).substr(0, end);
    spec = spec->type >= Type::list ? part_spec(*spec, std::string(step.substr(1))) : nullptr;
    if (spec == nullptr)
      fail("trace the field without ", quote(step), ", as it changes as a whole");
  }
}

/// What `--field` can name in a game: for each kind, and with no kind, for the world itself.
class KnownFields {
 public:
  explicit KnownFields(const Match& match) : engine_(WorldProbe::engine_fields()) {
    engine_.insert(engine_.end(), {"exists", "timer", "action"});
    for (const Kind* kind : match.world().kinds()) {
      std::vector<std::string>& states = states_[kind->name];
      for (const StateSpec& state : kind->states) {
        states.push_back(state.name.str());
        if (state.type >= Type::list) containers_.emplace_back(kind->name, state);
      }
    }
    for (const EventLook& event : match.presentation().events)
      of_world_.push_back("event." + event.name.str());
  }

  /// Splits `imp.hp` into a kind and a field, unless it is a field as it stands.
  void narrow(replay::TraceFilter& filter) const {
    const std::size_t dot = filter.field.find('.');
    if (dot == std::string::npos || has(filter.field, {})) return;
    for (const auto& [kind, states] : states_) {
      if (script_name_of(kind) != filter.field.substr(0, dot)) continue;
      filter.kind = kind;
      filter.field.erase(0, dot + 1);
      return;
    }
  }

  /// Turns `bag[2].price` into `bag`, and returns the whole path. It is empty for any other field.
  std::string take_path(replay::TraceFilter& filter) const {
    if (has(filter.field, filter.kind)) return {};
    for (const auto& [kind, state] : containers_) {
      const std::string name = state.name.str();
      if (!is_within(filter.field, name) || (!filter.kind.empty() && filter.kind != kind)) continue;
      require_path(state, std::string_view(filter.field).substr(name.size()));
      return std::exchange(filter.field, name);
    }
    return {};
  }

  /// Throws Error unless the kind has it or, given none, unless anything has.
  void require(const std::string& field, const Name& kind) const {
    if (field.empty() || has(field, kind)) return;
    fail(kind.empty() ? "the match has no field "
                      : join_text("the kind ", quote(script_name_of(kind)), " has no field "),
         quote(field), suggest(field, names(kind)));
  }

 private:
  std::vector<std::string> names(const Name& kind) const {
    std::vector<std::string> all = engine_;
    if (kind.empty()) all.insert(all.end(), of_world_.begin(), of_world_.end());
    for (const auto& [owner, states] : states_) {
      if (kind.empty() || owner == kind) all.insert(all.end(), states.begin(), states.end());
    }
    return all;
  }

  bool has(const std::string& field, const Name& kind) const {
    // Timers, delayed actions, streams and tiles have whatever names the match gives them.
    constexpr std::array<std::string_view, 4> open{"timer", "action", "random", "tile"};
    return std::ranges::any_of(names(kind), [&](const std::string& known) {
      return is_within(known, field) ||
             (is_within(field, known) && std::ranges::find(open, known) != open.end());
    });
  }

  std::vector<std::string> engine_;
  std::vector<std::string> of_world_{"map.size", "random", "tile"};
  std::map<Name, std::vector<std::string>> states_;
  std::vector<std::pair<Name, StateSpec>> containers_;
};

/// The parts of a change that lie at a path, within it, or around it.
std::vector<replay::Change> changes_at(const std::string& path, const replay::Change& whole) {
  std::vector<replay::Change> parts;
  for_each_changed_part(whole.field, whole.before, whole.after,
                        [&](const std::string& field, const Value& before, const Value& after) {
                          if (!is_within(field, path) && !is_within(path, field)) return;
                          replay::Change& part = parts.emplace_back(whole);
                          part.field = field;
                          part.before = before;
                          part.after = after;
                        });
  return parts;
}

nlohmann::ordered_json json_of_change(const replay::Change& change) {
  using Json = nlohmann::ordered_json;
  return {{"tick", change.tick.count},
          {"entity", json_of(change.entity)},
          {"kind", change.entity ? script_name_of(change.kind) : "world"},
          {"field", change.field},
          {"old", json_of(change.before)},
          {"new", json_of(change.after)},
          {"file", change.line != 0 ? Json(change.file) : Json()},
          {"line", change.line != 0 ? Json(change.line) : Json()},
          {"cause", change.cause}};
}

/// Prints changes as they come, so that a trace of any length takes no memory.
class ChangePrinter {
 public:
  explicit ChangePrinter(bool as_json) : as_json_(as_json) {}

  void print(const replay::Change& change, const replay::Wording& wording) {
    std::string text = as_json_ ? (count_ == 0 ? R"({"changes":[)" : ",") : "";
    text += as_json_ ? json_text(json_of_change(change)) : to_string(change, wording) + '\n';
    std::fwrite(text.data(), 1, text.size(), stdout);
    ++count_;
  }
  void finish() const {
    if (as_json_) std::fputs(count_ == 0 ? "{\"changes\":[]}\n" : "]}\n", stdout);
  }
  std::uint64_t count() const { return count_; }

 private:
  bool as_json_;
  std::uint64_t count_ = 0;
};

}  // namespace

int run_replay_trace(const ReplayTraceOptions& options) {
  const RecordingPart part = open_part(options.file, options.range);
  const replay::PlaybackOptions playback = playback_on(options.game, options.functions);
  const KnownFields known(replay::Playback(part.recording, playback).match());
  std::optional<EntityArgument> entity;
  if (!options.entity.empty()) entity.emplace(options.entity);
  replay::TraceFilter filter{.entity = entity ? entity->id() : EntityId{},
                             .player = entity ? entity->player() : "",
                             .field = options.field,
                             .from = part.first};
  known.narrow(filter);
  const std::string path = known.take_path(filter);
  known.require(filter.field, filter.kind);

  ChangePrinter printer(options.json);
  std::optional<replay::Trace> trace;
  trace.emplace(part.recording, playback, filter, [&](const replay::Change& change) {
    if (path.empty()) return printer.print(change, trace->wording());
    for (const replay::Change& inner : changes_at(path, change))
      printer.print(inner, trace->wording());
  });
  const World& world = trace->playback().world();
  if (entity) entity->look_in(world);
  std::optional<std::string> overrun;
  try {
    ProgressLine progress("tracing", world.tick(), part.last);
    trace->run_to(end_with_fatal_tick(part, options.range), [&](const Report& report) {
      if (entity) entity->look_in(world, report);
      if (printer.count() == 0) progress.reporter()(report.tick);
    });
  } catch (const ScriptOverrun& error) {
    overrun = join_text("tick ", world.tick().count, ": ", printable(error.what()));
  }

  const std::string when = join_text("from tick ", part.first.count, " to ", part.last.count);
  if (printer.count() == 0 && !overrun) {
    if (entity) entity->require_seen(when);
    if (entity) known.require(filter.field, entity->kind());
    if (!options.json) fmt::print(stderr, "nothing of that changes {}\n", when);
  }
  printer.finish();
  if (overrun) fmt::print(stderr, "{}\n", *overrun);
  const bool holds = !options.game.empty() || runs_as_recorded(trace->playback());
  return holds && !overrun ? exit_status::success : exit_status::failure;
}

}  // namespace sametick
