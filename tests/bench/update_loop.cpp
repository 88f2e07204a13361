// The update loop alone, with no bodies: in Sametick, and in the classic form of a linked list of
// objects with virtual methods. Each object that is awake moves, and turns round twice a second.

#include <algorithm>
#include <list>
#include <random>

#include <sametick/sim/world.hpp>

#include "tests/bench/scenes.hpp"

namespace sametick::bench {
namespace {

constexpr int loop_rate = 60;
constexpr int turn_ticks = 30;
constexpr Vec home{32, 32};
constexpr Vec first_velocity{4, 0};

/// Both sides must end in the same place.
void check_pacer(Vec position, std::int64_t ticks) {
  const std::int64_t into_lap = ticks % (2 * turn_ticks);
  const auto steps = static_cast<int>(std::min(into_lap, 2 * turn_ticks - into_lap));
  if (position != home - TickRate(loop_rate).per_tick(first_velocity) * steps)
    throw std::runtime_error("an object ended at " + to_string(position));
}

class WorldLoop final : public Runner {
 public:
  WorldLoop(int objects, int one_awake_in)
      : world_({.tick_rate = loop_rate,
                .functions = {{"turn",
                               [](World& world, const Call& call) {
                                 world.set_velocity(call.self, -world.velocity(call.self));
                               }}},
                .kinds = {{.name = "pacer", .thinker = {"turn", turn_ticks}}, {.name = "idler"}}}) {
    for (int i = 0; i < objects; ++i) {
      const EntityId id = world_.spawn(i % one_awake_in == 0 ? "pacer" : "idler", home);
      if (i % one_awake_in == 0) world_.set_velocity(id, first_velocity);
    }
  }

  void tick() override { world_.step(); }
  void check() override {
    for (const EntityId id : world_.entities("pacer"))
      check_pacer(world_.position(id), world_.tick().count);
  }

 private:
  World world_;
};

class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  virtual void update(std::int64_t /*tick*/, TickRate /*rate*/) {}
  virtual void check(std::int64_t /*ticks*/) const {}

 protected:
  Motion motion{home, first_velocity};
};

class Pacer final : public Object {
 public:
  void update(std::int64_t tick, TickRate rate) override {
    if (tick % turn_ticks == 1) motion.velocity = -motion.velocity;
    motion.position += rate.per_tick(motion.velocity);
  }
  void check(std::int64_t ticks) const override { check_pacer(motion.position, ticks); }
};

class ListLoop final : public Runner {
 public:
  ListLoop(int objects, int one_awake_in) {
    std::vector<std::unique_ptr<Object>> made;
    made.reserve(static_cast<std::size_t>(objects));
    for (int i = 0; i < objects; ++i)
      made.push_back(i % one_awake_in == 0 ? std::make_unique<Pacer>()
                                           : std::make_unique<Object>());
    // After some play, the order of such a list has nothing to do with the order in memory.
    std::shuffle(made.begin(), made.end(), std::mt19937(1));
    objects_.assign(std::move_iterator(made.begin()), std::move_iterator(made.end()));
  }

  void tick() override {
    ++ticks_;
    for (const auto& object : objects_) object->update(ticks_, rate_);
  }
  void check() override {
    for (const auto& object : objects_) object->check(ticks_);
  }

 private:
  std::list<std::unique_ptr<Object>> objects_;
  TickRate rate_ = loop_rate;
  std::int64_t ticks_ = 0;
};

}  // namespace

void add_update_loop_scenes(std::vector<Scene>& scenes) {
  constexpr int objects = 100'000;
  for (const int one_awake_in : {1, 100}) {
    scenes.push_back(
        {.name = one_awake_in == 1 ? "update-100k" : "update-100k-idle",
         .ours = [=] { return std::make_unique<WorldLoop>(objects, one_awake_in); },
         .peers = {{"linked list, virtual methods",
                    [=] { return std::make_unique<ListLoop>(objects, one_awake_in); }}},
         .warm_up_ticks = 50,
         .ticks_per_round = turn_ticks});
  }
}

}  // namespace sametick::bench
