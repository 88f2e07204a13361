// `replay profile`.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <chrono>

#include "base/cli/exit_status.hpp"
#include "base/cli/table.hpp"
#include "base/files/durable_file.hpp"
#include "base/files/output_file.hpp"
#include "base/json/json_text.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/progress_line.hpp"
#include "server/commands/replay_input.hpp"
#include "sim/replay/profile.hpp"

namespace sametick {
namespace {

using replay::Profile;

/// The stacks are sorted, and each file has one for every phase.
constexpr OutputType folded_output{"a file of folded stacks", "act "};
constexpr std::size_t most_listed_rows = 15;

double share_of(std::int64_t ns, const Profile& profile) {
  return static_cast<double>(ns) / static_cast<double>(std::max<std::int64_t>(profile.ns, 1));
}

double ms_of(std::int64_t ns) { return static_cast<double>(ns) / 1e6; }

void print_profile_json(const Profile& profile) {
  using Json = nlohmann::ordered_json;
  Json json{{"phases", Json::array()}, {"functions", Json::array()},
            {"lines", Json::array()},  {"slowest_ticks", Json::array()},
            {"ticks", profile.ticks},  {"ms", ms_of(profile.ns)}};
  for (const Profile::Phase& phase : profile.phases) {
    json["phases"].push_back({{"name", to_string(phase.phase)},
                              {"share", share_of(phase.ns, profile)},
                              {"script_share", share_of(phase.script_ns, profile)}});
  }
  for (const Profile::Function& function : profile.functions) {
    json["functions"].push_back({{"name", function.name},
                                 {"file", function.file},
                                 {"line", function.line},
                                 {"calls", function.calls},
                                 {"share", share_of(function.own_ns, profile)},
                                 {"total_share", share_of(function.total_ns, profile)}});
  }
  for (const Profile::Line& line : profile.lines) {
    json["lines"].push_back({{"file", line.file},
                             {"line", line.line},
                             {"share", share_of(line.ns, profile)},
                             {"native", line.native.empty() ? Json() : Json(line.native)}});
  }
  for (const Profile::SlowTick& slow : profile.slowest) {
    json["slowest_ticks"].push_back(
        {{"tick", slow.tick.count}, {"ms", ms_of(slow.ns)}, {"phase", to_string(slow.costliest)}});
  }
  print_json(json);
}

template <typename Item, typename RowOf>
void print_rows(std::vector<std::string> heading, const std::vector<Item>& items, RowOf row_of) {
  if (items.empty()) return;
  std::vector<std::vector<std::string>> rows{std::move(heading)};
  for (const Item& item : std::span(items).first(std::min(items.size(), most_listed_rows)))
    rows.push_back(row_of(item));
  fmt::print("\n{}\n", fmt::join(text_table(rows), "\n"));
}

void print_profile_text(const Profile& profile, int tick_rate) {
  using Row = std::vector<std::string>;
  const auto percent = [&](std::int64_t ns) {
    return fmt::format("{:5.1f}%", 100 * share_of(ns, profile));
  };
  const double mean_ms =
      ms_of(profile.ns) / static_cast<double>(std::max<std::int64_t>(profile.ticks, 1));
  fmt::print("{} ticks, of {:.3f} ms on average; a live tick has {:.1f} ms\n", profile.ticks,
             mean_ms, 1000.0 / tick_rate);
  print_rows({"phase", " share", "in scripts"}, profile.phases, [&](const Profile::Phase& phase) {
    return Row{std::string(to_string(phase.phase)), percent(phase.ns), percent(phase.script_ns)};
  });
  print_rows({"function", "at", "   own", " total", "calls"}, profile.functions,
             [&](const Profile::Function& function) {
               return Row{function.name, join_text(printable(function.file), ":", function.line),
                          percent(function.own_ns), percent(function.total_ns),
                          std::to_string(function.calls)};
             });
  print_rows({"line", " share", "mostly in"}, profile.lines, [&](const Profile::Line& line) {
    return Row{join_text(printable(line.file), ":", line.line), percent(line.ns),
               printable(line.native)};
  });
  print_rows({"slowest tick", "ms", "mostly in"}, profile.slowest,
             [&](const Profile::SlowTick& slow) {
               return Row{std::to_string(slow.tick.count), fmt::format("{:.3f}", ms_of(slow.ns)),
                          std::string(to_string(slow.costliest))};
             });
}

std::string folded_stacks(const Profile& profile) {
  std::string text;
  for (const auto& [stack, ns] : profile.stacks) text += join_text(stack, " ", ns / 1000, "\n");
  return text;
}

}  // namespace

int run_replay_profile(const ReplayProfileOptions& options) {
  if (!options.folded.empty())
    check_output(options.folded, folded_output, replaces_if(options.force));
  const RecordingPart part = open_part(options.file, options.range);
  const auto steady_ns = [] {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
  };
  const Profile profile = [&] {
    // Each tick runs twice.
    ProgressLine progress("profiling", {}, {2 * (part.last - part.first)});
    Tick done;
    return replay::profile(
        part.recording,
        {playback_on(options.game, options.functions), part.first,
         end_with_fatal_tick(part, options.range), steady_ns, thread_cpu_time_ns,
         [&done, show = progress.reporter()](Tick /*reached*/) { show(done = done + 1); }});
  }();
  if (!options.folded.empty()) replace_file(options.folded, folded_stacks(profile));
  if (options.json) {
    print_profile_json(profile);
  } else {
    print_profile_text(profile, part.recording.header().tick_rate);
  }
  if (profile.overrun) fmt::print(stderr, "the last tick was stopped: {}\n", *profile.overrun);
  return profile.overrun ? exit_status::failure : exit_status::success;
}

}  // namespace sametick
