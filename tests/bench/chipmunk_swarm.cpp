#include <chipmunk/chipmunk.h>

#include <algorithm>
#include <cmath>

#include "tests/bench/swarm.hpp"

namespace sametick::bench {
namespace {

cpVect to_chipmunk(Vec vector) { return cpv(vector.x.to_double(), vector.y.to_double()); }
Vec from_chipmunk(cpVect vector) {
  return {Fixed::from_double(vector.x), Fixed::from_double(vector.y)};
}

class ChipmunkSwarm final : public Runner {
 public:
  ChipmunkSwarm(const Swarm& swarm, ChipmunkIndex index, double cell_tiles)
      : swarm_(swarm), newcomers_(swarm.newcomers()) {
    // As many passes, and as much overlap left alone, as Sametick has.
    cpSpaceSetIterations(space_.get(), 4);
    cpSpaceSetCollisionSlop(space_.get(), 1.0 / 64);
    if (swarm.sleepers > 0) cpSpaceSetSleepTimeThreshold(space_.get(), 0.5);
    if (index == ChipmunkIndex::hash)
      cpSpaceUseSpatialHash(space_.get(), cell_tiles, 10 * (swarm.movers + swarm.sleepers));
    add_walls(1, swarm.side());
    if (swarm.sleepers > 0) add_walls(swarm.side() + 2, swarm.sleepers_side());
    for (const Vec place : swarm.sleeper_places()) {
      sleepers_.push_back(add_ball({place}));
      cpBodySleep(sleepers_.back().body.get());
    }
    for (const Motion& start : swarm.mover_starts()) movers_.push_back(add_ball(start));
  }

  void tick() override {
    for (std::size_t i = 0; i < swarm_.churn; ++i, ++replaced_) {
      Ball& oldest = movers_[replaced_ % movers_.size()];
      cpSpaceRemoveShape(space_.get(), oldest.shape.get());
      cpSpaceRemoveBody(space_.get(), oldest.body.get());
      oldest = add_ball(newcomers_[replaced_ % newcomers_.size()]);
    }
    cpSpaceStep(space_.get(), 1.0 / Swarm::tick_rate);
  }

  void check() override {
    std::vector<Motion> motions;
    motions.reserve(movers_.size());
    for (const Ball& ball : movers_) {
      motions.push_back({from_chipmunk(cpBodyGetPosition(ball.body.get())),
                         from_chipmunk(cpBodyGetVelocity(ball.body.get()))});
    }
    const auto asleep = std::count_if(sleepers_.begin(), sleepers_.end(), [](const Ball& ball) {
      return cpBodyIsSleeping(ball.body.get());
    });
    swarm_.check("Chipmunk2D", motions, static_cast<std::size_t>(asleep));
  }

 private:
  template <auto Free>
  struct Deleter {
    void operator()(auto* object) const { Free(object); }
  };
  using OwnedShape = std::unique_ptr<cpShape, Deleter<cpShapeFree>>;
  struct Ball {
    std::unique_ptr<cpBody, Deleter<cpBodyFree>> body;
    OwnedShape shape;
  };

  OwnedShape add_shape(cpShape* shape) {
    cpShapeSetElasticity(shape, 1);
    return OwnedShape(cpSpaceAddShape(space_.get(), shape));
  }

  void add_walls(double left, double side) {
    const double right = left + side;
    const double bottom = 1 + side;
    for (const cpBB box :
         {cpBB{left - 1, 0, left, bottom + 1}, cpBB{right, 0, right + 1, bottom + 1},
          cpBB{left, 0, right, 1}, cpBB{left, bottom, right, bottom + 1}})
      walls_.push_back(add_shape(cpBoxShapeNew2(cpSpaceGetStaticBody(space_.get()), box, 0)));
  }

  Ball add_ball(const Motion& start) {
    Ball ball;
    ball.body.reset(cpSpaceAddBody(space_.get(), cpBodyNew(1, INFINITY)));
    cpBodySetPosition(ball.body.get(), to_chipmunk(start.position));
    cpBodySetVelocity(ball.body.get(), to_chipmunk(start.velocity));
    ball.shape = add_shape(cpCircleShapeNew(ball.body.get(), Swarm::radius.to_double(), cpvzero));
    return ball;
  }

  Swarm swarm_;
  std::vector<Motion> newcomers_;
  std::vector<OwnedShape> walls_;
  std::vector<Ball> movers_;
  std::vector<Ball> sleepers_;
  std::size_t replaced_ = 0;
  /// Last, so that it is freed first: it looks at its bodies as it goes.
  std::unique_ptr<cpSpace, Deleter<cpSpaceFree>> space_{cpSpaceNew()};
};

}  // namespace

std::unique_ptr<Runner> chipmunk_swarm(const Swarm& swarm, ChipmunkIndex index, double cell_tiles) {
  return std::make_unique<ChipmunkSwarm>(swarm, index, cell_tiles);
}

}  // namespace sametick::bench
