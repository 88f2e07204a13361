// `replay verify` and `replay diff`, which tell of a difference in the same way.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/cli/exit_status.hpp"
#include "base/json/json_text.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/parallel_verify.hpp"
#include "server/commands/progress_line.hpp"
#include "server/commands/replay_input.hpp"
#include "server/config/configuration.hpp"
#include "sim/json/value_json.hpp"

namespace sametick {
namespace {

void add_divergence(nlohmann::ordered_json& json, const replay::Divergence& divergence) {
  json["tick"] = divergence.tick.count;
  json["fields_tick"] = divergence.fields_tick.count;
  auto& differences = json["differences"] = nlohmann::ordered_json::array();
  for (const Difference& difference : divergence.differences) {
    differences.push_back({{"entity", json_of(difference.entity)},
                           {"kind", difference.entity ? difference.kind.str() : "world"},
                           {"field", difference.field},
                           {"expected", json_of(difference.expected)},
                           {"actual", json_of(difference.actual)}});
  }
  json["remarks"] = divergence.remarks;
  json["expected_change"] = divergence.expected_change;
  json["actual_change"] = divergence.actual_change;
  auto& nearby = json["nearby"] = nlohmann::ordered_json::array();
  for (const replay::Happening& happening : divergence.nearby) {
    constexpr std::array types{"command", "input", "event", "error"};
    constexpr std::array sides{"both", "expected", "actual"};
    nearby.push_back({{"tick", happening.tick.count},
                      {"type", types.at(static_cast<std::size_t>(happening.sort))},
                      {"in", sides.at(static_cast<std::size_t>(happening.side))},
                      {"text", happening.text}});
  }
}

int tell_verdict(const replay::Verdict& verdict, bool complete, std::uint64_t checksum,
                 bool as_json) {
  if (as_json) {
    nlohmann::ordered_json json{
        {"ok", verdict.ok()}, {"ticks", verdict.ticks}, {"complete", complete}};
    if (verdict.ok()) {
      json["checksum"] = checksum_text(checksum);
    } else {
      add_divergence(json, *verdict.divergence);
    }
    print_json(json);
  } else if (verdict.ok()) {
    fmt::print("ok: {} ticks are the same, checksum {}{}\n", verdict.ticks, checksum_text(checksum),
               complete ? "" : " (incomplete)");
  } else {
    fmt::print("{}", to_string(*verdict.divergence));
  }
  return verdict.ok() ? exit_status::success : exit_status::failure;
}

}  // namespace

int run_replay_verify(const ReplayVerifyOptions& options) {
  const replay::Recording recording = open_whole(options.file);
  const replay::Outline& outline = recording.outline();
  warn_about(recording);
  replay::PlaybackOptions playback = playback_on(options.game, options.functions);
  if (playback.game && options.recorded_maps) playback.game->maps = nullptr;
  const replay::Verdict verdict = [&] {
    ProgressLine progress("verifying", outline.first_tick, outline.last_tick);
    return verify_in_parallel(recording, {.playback = playback, .progress = progress.reporter()},
                              config::usable_cores());
  }();
  return tell_verdict(verdict, outline.complete, replay::final_checksum(recording), options.json);
}

int run_replay_diff(const ReplayDiffOptions& options) {
  const replay::Recording first = open_whole(options.first);
  const replay::Recording second = open_whole({options.second, options.first.most_memory_bytes});
  warn_about(first);
  warn_about(second);
  const replay::Verdict verdict = [&] {
    ProgressLine progress("comparing", first.outline().first_tick, first.outline().last_tick);
    return replay::diff(first, second, quiet_host(options.functions), progress.reporter());
  }();
  return tell_verdict(verdict, first.outline().complete && second.outline().complete,
                      replay::final_checksum(first), options.json);
}

}  // namespace sametick
