#include "sim/replay/trace.hpp"

namespace sametick::replay {
namespace {

PlaybackOptions observed_from(PlaybackOptions options, Tracer& tracer, const Header& header,
                              Tick from) {
  constexpr std::int64_t lead_in_s = 60;
  options.host = tracer.observing(std::move(options.host));
  options.start = from + -lead_in_s * header.tick_rate;
  return options;
}

/// What to trace for a difference that a comparison has named.
TraceFilter filter_for(const Difference& difference) {
  const std::string& field = difference.field;
  if (field == "kind") return {.entity = difference.entity, .field = "exists"};
  if (field == "free_id" || field == "unsettled") return {.field = "exists"};
  if (field == "main_area") return {.field = "map.size"};
  if (field.starts_with("count(")) return {.field = "event." + field.substr(6, field.size() - 7)};
  if (!difference.entity && field.starts_with("event."))
    return {.field = field.substr(0, field.rfind('.'))};
  return {.entity = difference.entity, .field = field};
}

}  // namespace

Trace::Trace(const Recording& recording, PlaybackOptions options, const TraceFilter& filter,
             Tracer::Sink sink)
    : tracer_(recording.header(), filter, std::move(sink)),
      playback_(recording,
                observed_from(std::move(options), tracer_, recording.header(), filter.from)) {
  tracer_.follow(playback_.match());
}

void Trace::run_to(Tick last, const std::function<void(const Report& report)>& after) {
  const auto take = [&](const Report& report) {
    if (playback_.was_edited()) tracer_.compare_loaded("by the scenario");
    tracer_.end_tick(report);
    if (after) after(report);
  };
  while (playback_.tick() < last && !playback_.at_end()) take(playback_.step());
  if (playback_.tick() < last && playback_.has_fatal_tick()) take(playback_.step_fatal_tick());
}

std::string last_change(const Recording& recording, const PlaybackOptions& options,
                        const Difference& difference, Tick from, Tick to) try {
  TraceFilter filter = filter_for(difference);
  filter.from = from;
  PlaybackOptions quiet = options;
  quiet.host.print = nullptr;
  std::string line;
  std::optional<Trace> trace;
  trace.emplace(recording, quiet, filter,
                [&](const Change& change) { line = to_string(change, trace->wording()); });
  trace->run_to(to);
  return line;
} catch (const ScriptOverrun&) {
  return {};
}

}  // namespace sametick::replay
