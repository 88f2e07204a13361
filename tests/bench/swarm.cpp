#include "tests/bench/swarm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/bench/scenes.hpp"

namespace sametick::bench {
namespace {

std::vector<Motion> scatter(int count, int side, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<int> cells(static_cast<std::size_t>(side * side));
  std::iota(cells.begin(), cells.end(), 0);
  std::shuffle(cells.begin(), cells.end(), random);
  cells.resize(static_cast<std::size_t>(count));
  std::vector<Motion> motions;
  motions.reserve(cells.size());
  for (const int cell : cells) {
    const Fixed turns = Fixed::from_raw(static_cast<std::int64_t>(random() % Fixed::scale));
    motions.push_back(
        {Cell{1 + cell % side, 1 + cell / side}.middle(), direction(turns) * Swarm::speed});
  }
  return motions;
}

Scene beside_chipmunk(std::string name, const Swarm& swarm) {
  Scene scene{std::move(name), [=] { return sametick_swarm(swarm); }};
  scene.peers.push_back(
      {"Chipmunk2D, tree", [=] { return chipmunk_swarm(swarm, ChipmunkIndex::tree); }});
  for (const double cell_tiles : {1.0, 2.0, 4.0}) {
    scene.peers.push_back({fmt::format("Chipmunk2D, hash of {}-tile cells", cell_tiles),
                           [=] { return chipmunk_swarm(swarm, ChipmunkIndex::hash, cell_tiles); }});
  }
  if (swarm.movers > 10'000) {
    scene.warm_up_ticks = 20;
    scene.ticks_per_round = 4;
    scene.rounds = 9;
  }
  return scene;
}

}  // namespace

int Swarm::side_for(int bodies) const {
  return static_cast<int>(std::lround(std::sqrt(bodies * tiles_per_body)));
}

std::vector<Motion> Swarm::mover_starts() const { return scatter(movers, side(), 1); }
std::vector<Motion> Swarm::newcomers() const {
  return scatter(churn > 0 ? side() * side() : 0, side(), 2);
}

std::vector<Vec> Swarm::sleeper_places() const {
  std::vector<Vec> places;
  for (const Motion& motion : scatter(sleepers, sleepers_side(), 3))
    places.push_back(motion.position + Vec{side() + 1, 0});
  return places;
}

void Swarm::check(std::string_view side_name, std::span<const Motion> motions,
                  std::size_t asleep) const {
  double speeds = 0;
  double squares = 0;
  int inside = 0;
  for (const auto& [position, velocity] : motions) {
    inside += std::min(position.x, position.y) > 1 && std::max(position.x, position.y) < 1 + side()
                  ? 1
                  : 0;
    speeds += length(velocity).to_double();
    squares += dot(velocity, velocity).to_double();
  }
  // Impacts keep the energy and share it out, which lowers the plain mean to 89% of this one.
  const double root_mean_square = std::sqrt(squares / movers) / speed.to_double();
  const double mean = speeds / movers / speed.to_double();
  if (inside == movers && std::abs(root_mean_square - 1) < 0.05 && mean > 0.83 &&
      asleep == static_cast<std::size_t>(sleepers))
    return;
  throw std::runtime_error(fmt::format(
      "{}: {} of {} are in the square, at {:.2f} of their mean speed and {:.2f} of their "
      "root mean square speed, and {} of {} sleep",
      side_name, inside, movers, mean, root_mean_square, asleep, sleepers));
}

void add_swarm_scenes(std::vector<Scene>& scenes) {
  const Swarm sleepers{.movers = 1000, .sleepers = 99'000};
  scenes.push_back(beside_chipmunk("swarm-10k", {.movers = 10'000}));
  scenes.push_back(beside_chipmunk("swarm-100k", {.movers = 100'000}));
  scenes.push_back(beside_chipmunk("dense-10k", {.movers = 10'000, .tiles_per_body = 2}));
  scenes.push_back(beside_chipmunk("churn-10k", {.movers = 10'000, .churn = 200}));
  scenes.push_back(beside_chipmunk("sleepers-100k", sleepers));
  const Peer alone{"Sametick, the 1,000 movers alone",
                   [] { return sametick_swarm({.movers = 1000}); }};
  scenes.push_back({.name = "sleepers-100k-cost",
                    .ours = [=] { return sametick_swarm(sleepers); },
                    .peers = {alone},
                    .ticks_per_round = 200});
  scenes.push_back({.name = "sleepers-1m-cost",
                    .ours = [] { return sametick_swarm({.movers = 10'000, .sleepers = 990'000}); },
                    .peers = {{"Sametick, the 10,000 movers alone",
                               [] { return sametick_swarm({.movers = 10'000}); }}}});
}

}  // namespace sametick::bench
