#include <algorithm>

#include <sametick/sim/world.hpp>

#include "tests/bench/swarm.hpp"

namespace sametick::bench {
namespace {

class SametickSwarm final : public Runner {
 public:
  explicit SametickSwarm(const Swarm& swarm)
      : swarm_(swarm),
        world_(
            {.tick_rate = Swarm::tick_rate,
             .kinds = {{.name = ball,
                        .body = Body{.half_size = {Swarm::radius, Swarm::radius}, .bounce = 1}}}}),
        newcomers_(swarm.newcomers()) {
    const int width = swarm.side() + 2 + (swarm.sleepers > 0 ? swarm.sleepers_side() + 1 : 0);
    const int height = std::max(swarm.side(), swarm.sleepers_side()) + 2;
    std::vector<TileIndex> cells;
    const TileIndex wall = world_.tile_index("wall");
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const int bottom = x <= swarm.side() ? swarm.side() : swarm.sleepers_side();
        const bool open = x > 0 && x != swarm.side() + 1 && x < width - 1 && y > 0 && y <= bottom;
        cells.push_back(open ? 0 : wall);
      }
    }
    world_.set_map(width, height, std::move(cells));
    for (const Motion& start : swarm.mover_starts()) movers_.push_back(launch(start));
    for (const Vec place : swarm.sleeper_places()) sleepers_.push_back(world_.spawn(ball, place));
  }

  void tick() override {
    for (std::size_t i = 0; i < swarm_.churn; ++i, ++replaced_) {
      EntityId& oldest = movers_[replaced_ % movers_.size()];
      world_.destroy(oldest);
      oldest = launch(newcomers_[replaced_ % newcomers_.size()]);
    }
    world_.step();
  }

  void check() override {
    std::vector<Motion> motions;
    motions.reserve(movers_.size());
    for (const EntityId id : movers_) motions.push_back({world_.position(id), world_.velocity(id)});
    const auto asleep = std::count_if(sleepers_.begin(), sleepers_.end(),
                                      [&](EntityId id) { return world_.asleep(id); });
    swarm_.check("Sametick", motions, static_cast<std::size_t>(asleep));
  }

 private:
  static constexpr Name ball = "ball";

  EntityId launch(const Motion& start) {
    const EntityId id = world_.spawn(ball, start.position);
    world_.set_velocity(id, start.velocity);
    return id;
  }

  Swarm swarm_;
  World world_;
  std::vector<Motion> newcomers_;
  std::vector<EntityId> movers_;
  std::vector<EntityId> sleepers_;
  std::size_t replaced_ = 0;
};

}  // namespace

std::unique_ptr<Runner> sametick_swarm(const Swarm& swarm) {
  return std::make_unique<SametickSwarm>(swarm);
}

}  // namespace sametick::bench
