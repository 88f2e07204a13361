// The memory that a body takes in `swarm-100k`, with its share of the map and of all scratch space.

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "tests/bench/scenes.hpp"
#include "tests/bench/swarm.hpp"

namespace sametick::bench {
namespace {

double resident_bytes() {
  malloc_trim(0);
  std::size_t size = 0;
  std::size_t resident = 0;
  if (!(std::ifstream("/proc/self/statm") >> size >> resident))
    throw std::runtime_error("the resident size cannot be read from /proc");
  return static_cast<double>(resident) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double bytes_per_body(const Swarm& swarm, const std::function<std::unique_ptr<Runner>()>& make) {
  const double before = resident_bytes();
  const std::unique_ptr<Runner> runner = make();
  for (int tick = 0; tick < 20; ++tick) runner->tick();
  const double after = resident_bytes();
  runner->check();
  return (after - before) / swarm.movers;
}

void report_footprint() {
  const Swarm swarm{.movers = 100'000};
  const double ours = bytes_per_body(swarm, [&] { return sametick_swarm(swarm); });
  const double theirs =
      bytes_per_body(swarm, [&] { return chipmunk_swarm(swarm, ChipmunkIndex::tree); });
  fmt::print(
      "footprint: {:.0f} resident bytes for each body of swarm-100k; Chipmunk2D takes {:.0f}, "
      "or {:.1f} times as many\n",
      ours, theirs, theirs / ours);
}

}  // namespace

void add_footprint_scenes(std::vector<Scene>& scenes) {
  scenes.push_back({.name = "footprint", .report = report_footprint});
}

}  // namespace sametick::bench
