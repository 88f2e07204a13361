#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "tests/bench/scenes.hpp"

namespace sametick::bench {
namespace {

/// A part that has scenes adds them here.
std::vector<Scene> all_scenes() {
  std::vector<Scene> scenes;
  add_swarm_scenes(scenes);
  add_hard_scenes(scenes);
  add_thinker_scenes(scenes);
  add_path_scenes(scenes);
  add_footprint_scenes(scenes);
  add_update_loop_scenes(scenes);
  add_recording_scenes(scenes);
  add_keyframe_scenes(scenes);
  add_room_thread_scenes(scenes);
  add_save_scenes(scenes);
  add_netplay_scenes(scenes);
  return scenes;
}

int refuse(std::string_view argument, const std::vector<Scene>& scenes) {
  fmt::print(stderr,
             "bench: cannot use \"{}\"\nUsage: bench [--json FILE] [SCENE...]\nScenes:", argument);
  for (const Scene& scene : scenes) fmt::print(stderr, " {}", scene.name);
  fmt::print(stderr, "\n");
  return 2;
}

int run(std::span<char*> arguments) {
  const std::vector<Scene> scenes = all_scenes();
  std::vector<Scene> chosen;
  std::ofstream json;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    const auto scene = std::find_if(scenes.begin(), scenes.end(),
                                    [&](const Scene& known) { return known.name == argument; });
    if (scene != scenes.end()) {
      chosen.push_back(*scene);
    } else if (argument == "--json" && i + 1 < arguments.size()) {
      json.open(arguments[++i]);
      if (!json) return refuse(arguments[i], scenes);
    } else {
      return refuse(argument, scenes);
    }
  }

  constexpr std::string_view row = "{:<20} {:>11} {:>7} {:>11} {:>7} {:>7}  {}\n";
  fmt::print(row, "scene", "ours, us", "spread", "peer, us", "spread", "speed", "peer");
  const auto time = [](const Timing& timing) {
    return fmt::format("{:.1f}", timing.median_ns / 1000);
  };
  const auto spread = [](const Timing& timing) {
    return fmt::format("{:.0f}%", 100 * timing.spread);
  };
  std::vector<std::string> entries;
  for (const Scene& scene : chosen.empty() ? scenes : chosen) {
    if (scene.report) {
      scene.report();
      continue;
    }
    const Result result = scene.measure_itself ? scene.measure_itself() : measure(scene);
    fmt::print(row, result.scene, time(result.ours), spread(result.ours), time(result.theirs),
               spread(result.theirs),
               fmt::format("{:.2f}x", result.theirs.median_ns / result.ours.median_ns),
               result.peer);
    std::fflush(stdout);
    entries.push_back(
        fmt::format(R"(  {{"scene": "{}", "ours_ns": {:.0f}, "peer": "{}", "peer_ns": {:.0f}}})",
                    result.scene, result.ours.median_ns, result.peer, result.theirs.median_ns));
  }
  if (json.is_open() &&
      !(json << fmt::format("[\n{}\n]\n", fmt::join(entries, ",\n")) << std::flush))
    throw std::runtime_error("the JSON file could not be written");
  return 0;
}

}  // namespace
}  // namespace sametick::bench

int main(int count, char** arguments) try {
  return sametick::bench::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
