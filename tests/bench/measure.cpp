#include "tests/bench/measure.hpp"

#include <algorithm>
#include <ctime>

namespace sametick::bench {
namespace {

double thread_time_ns() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

double time_per_tick_ns(Runner& runner, int ticks) {
  const double start = thread_time_ns();
  for (int tick = 0; tick < ticks; ++tick) runner.tick();
  return (thread_time_ns() - start) / ticks;
}

}  // namespace

Timing summarise(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const double median = samples[samples.size() / 2];
  return {median, (samples[samples.size() * 3 / 4] - samples[samples.size() / 4]) / median};
}

Result measure(const Scene& scene) {
  std::vector<std::unique_ptr<Runner>> sides;
  sides.push_back(scene.ours());
  for (const Peer& peer : scene.peers) sides.push_back(peer.make());
  for (const auto& side : sides) time_per_tick_ns(*side, scene.warm_up_ticks);

  std::vector<std::vector<double>> samples(sides.size());
  for (int round = 0; round < scene.rounds; ++round) {
    for (std::size_t i = 0; i < sides.size(); ++i)
      samples[i].push_back(time_per_tick_ns(*sides[i], scene.ticks_per_round));
  }
  for (const auto& side : sides) side->check();

  Result result{.scene = scene.name, .ours = summarise(samples[0])};
  for (std::size_t i = 0; i < scene.peers.size(); ++i) {
    const Timing timing = summarise(samples[i + 1]);
    if (i > 0 && timing.median_ns >= result.theirs.median_ns) continue;
    result.peer = scene.peers[i].name;
    result.theirs = timing;
  }
  return result;
}

}  // namespace sametick::bench
