#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

#include "base/cli/exit_status.hpp"
#include "base/json/json_text.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/replay_input.hpp"
#include "sim/replay/cursor.hpp"
#include "sim/replay/wording.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_listed_players = 4096;

/// The names of all who had a seat, in the order of their coming.
std::vector<std::string> players_of(const replay::Recording& recording) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  const auto add = [&](const std::string& name) {
    if (names.size() < max_listed_players && seen.insert(name).second) names.push_back(name);
  };
  replay::Cursor cursor(recording);
  cursor.keyframe().for_each_slot([&](const SavedEntity& entity) {
    for (const SavedField& field : entity.fields) {
      if (field.name == "player.name" && field.value.type() == Type::text) add(field.value.text());
    }
  });
  while (!cursor.at_end()) {
    cursor.advance();
    for (const Command& command : cursor.commands()) {
      if (const auto* join = std::get_if<Join>(&command)) add(join->name);
    }
  }
  return names;
}

std::vector<std::string> maps_of(const replay::Recording& recording) {
  std::set<std::string> names;
  for (const replay::Block& block : recording.map_blocks()) names.insert(recording.map(block).name);
  return {names.begin(), names.end()};
}

void print_info_json(const replay::Recording& recording) {
  const replay::Outline& outline = recording.outline();
  const replay::Header& header = outline.header;
  nlohmann::ordered_json json{{"ticks", outline.ticks()},
                              {"checksum", checksum_text(replay::final_checksum(recording))},
                              {"complete", outline.complete},
                              {"first_tick", outline.first_tick.count},
                              {"last_tick", outline.last_tick.count},
                              {"tick_rate", header.tick_rate},
                              {"game", header.setup.source.name},
                              {"seed", header.setup.seed},
                              {"settings", header.setup.settings},
                              {"maps", maps_of(recording)},
                              {"players", players_of(recording)},
                              {"functions", header.functions},
                              {"keyframes", outline.keyframes},
                              {"bytes", recording.source().size_bytes},
                              {"format_version", outline.format},
                              {"rules_version", header.setup.rules}};
  if (!header.scenario.empty()) json["scenario"] = header.scenario;
  if (outline.unreliable) json["unreliable"] = *outline.unreliable;
  if (outline.failure) json["failure"] = *outline.failure;
  print_json(json);
}

void print_info_text(const replay::Recording& recording) {
  const replay::Outline& outline = recording.outline();
  const replay::Header& header = outline.header;
  std::string text;
  const auto row = [&](std::string_view what, const std::string& value) {
    if (!value.empty()) text += fmt::format("{:<12}{}\n", what, printable(value));
  };
  std::vector<std::string> settings;
  settings.reserve(header.setup.settings.size());
  for (const auto& [name, value] : header.setup.settings)
    settings.push_back(fmt::format("{}={}", name, value));
  const std::int64_t seconds = outline.ticks() / header.tick_rate;

  row("game", header.setup.source.name);
  row("scenario", header.scenario);
  row("seed", std::to_string(header.setup.seed));
  row("settings", replay::comma_list(settings));
  row("maps", replay::comma_list(maps_of(recording)));
  row("players", replay::comma_list(players_of(recording)));
  row("needs C++", replay::comma_list(header.functions));
  row("ticks", fmt::format("{}, from {} to {} ({}:{:02}:{:02} at {} a second)", outline.ticks(),
                           outline.first_tick.count, outline.last_tick.count, seconds / 3600,
                           seconds / 60 % 60, seconds % 60, header.tick_rate));
  row("checksum", checksum_text(replay::final_checksum(recording)));
  row("file",
      fmt::format("{} bytes, {} keyframes, format {}, rules {}", recording.source().size_bytes,
                  outline.keyframes, outline.format, header.setup.rules));
  row("state", outline.complete ? "complete" : "incomplete: cut short, or still being written");
  row("unreliable", outline.unreliable.value_or(""));
  row("failed", outline.failure.value_or(""));
  fmt::print("{}", text);
}

}  // namespace

int run_replay_info(const ReplayInfoOptions& options) {
  const replay::Recording recording = open_whole(options.file);
  if (options.json) {
    print_info_json(recording);
  } else {
    print_info_text(recording);
  }
  return exit_status::success;
}

}  // namespace sametick
