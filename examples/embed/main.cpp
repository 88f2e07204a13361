// A wolf finds its way round a fence to three sleeping sheep: a world with its own thinker and
// action, stepped from the program's own loop, with no server and no scripts.

#include <iostream>

#include <sametick/sim/world.hpp>

using namespace sametick;

namespace {

/// The wolf's thinker.
void hunt(World& world, const Call& call) {
  const Vec here = world.position(call.self);
  const EntityId prey = world.nearest(here, 50, {.kind = "sheep"});
  Vec way;
  if (prey && within(world.position(prey) - here, 1)) {
    world.send(prey, "bitten", {4});
  } else if (prey) {
    if (const auto step = world.find_path(here, world.position(prey))) way = step->next - here;
  }
  world.set_velocity(call.self, with_length(way, 5));
}

/// An action in the sheep's repertoire. All that it remembers is in the world, so a save holds it.
void bitten(World& world, const Call& call) {
  const std::int64_t health =
      world.get(call.self, "health").integer() - call.arguments[0].integer();
  world.set(call.self, "health", health);
  if (health > 0) return;
  world.emit({.name = "eaten", .position = world.position(call.self)});
  world.set(world.match(), "eaten", world.get(world.match(), "eaten").integer() + 1);
  world.destroy(call.self);
}

Rules pasture() {
  Rules rules;
  rules.functions = {{"hunt", hunt}, {"bitten", bitten}};
  rules.match.declare({.name = "eaten", .initial = 0});
  rules.kinds.push_back({.name = "wolf", .body = Body::circle(0.4_fx), .thinker = {"hunt", 3}});
  rules.kinds.push_back({.name = "sheep",
                         .body = Body{.drag = 8},
                         .states = {{.name = "health", .initial = 10}},
                         .actions = {{"bitten", "bitten"}}});
  return rules;
}

}  // namespace

int main() try {
  World world(pasture(), /*seed=*/7);
  world.set_map(24, 12);
  for (int y = 0; y < 9; ++y) world.set_tile({10, y}, "wall");
  world.spawn("wolf", {2, 2});
  for (int i = 0; i < 3; ++i) {
    const Fixed x = 14 + 8 * world.random("flock");
    world.spawn("sheep", {x, 2 + 3 * i});
  }

  SavedWorld early;
  while (world.count("sheep") > 0 && world.tick().count < 1000) {
    const Report& report = world.step();
    for (const Fault& fault : report.faults) std::cout << "fault: " << fault.message << '\n';
    for (const Event& event : report.events) {
      std::cout << "tick " << report.tick.count << ": " << event.name.view() << " at "
                << to_string(*event.position) << '\n';
    }
    if (report.tick.count == 60) early = world.save();
  }
  std::cout << world.get(world.match(), "eaten").integer() << " sheep eaten\n";

  World copy(pasture());
  copy.load(early);
  while (copy.tick() < world.tick()) copy.step();
  std::cout << "a copy from tick 60 ends "
            << (copy.checksum() == world.checksum() ? "the same" : "differently") << '\n';
} catch (const Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
