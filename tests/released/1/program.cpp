// A program against the first release's public headers. With arguments it is a server.

#include <cstdio>

#include <sametick/client/driver.hpp>
#include <sametick/client/key_files.hpp>
#include <sametick/server/main.hpp>
#include <sametick/sim/world.hpp>

using namespace sametick;

namespace {

void chase(World& world, const Call& call) {
  const Vec here = world.position(call.self);
  const EntityId prey = world.nearest(here, 30, {.kind = "hero", .except = call.self});
  if (!prey) return;
  if (const std::optional<PathStep> way = world.find_path(here, world.position(prey)))
    world.set_velocity(call.self, with_length(way->next - here, 4));
}

Rules rules() {
  const Kind hero{.name = "hero",
                  .body = Body::circle(0.4_fx),
                  .controller = {.mode = Controller::Mode::free},
                  .look = Look{.glyph = "@"},
                  .states = {{.name = "hp", .type = Type::integer, .initial = 50}},
                  .actions = {{"hurt", "hurt"}}};
  const Kind imp{
      .name = "imp", .body = Body::box({1, 1}), .thinker = {"chase", 2}, .on_touch = "bite"};
  const Functions functions{
      {"chase", chase},
      {"bite",
       [](World& world, const Call& call) {
         world.send(call.other, "hurt", {world.random("bite", 1, 6)});
       }},
      {"hurt",
       [](World& world, const Call& call) {
         world.set(call.self, "hp",
                   world.get(call.self, "hp").integer() - call.arguments[0].integer());
         world.emit({.name = "ouch", .position = world.position(call.self)});
       }},
      {"join", [](World& world, const Call& call) {
         world.control(call.self, world.spawn("hero", {3, 3}));
       }}};
  return {.tick_rate = 20,
          .functions = functions,
          .kinds = {hero, imp},
          .seat = {.name = "seat", .on_spawn = "join"}};
}

}  // namespace

int main(int count, char** arguments) try {
  if (count > 1) return server_main(count, arguments, {{"chase", chase}});

  World world(rules(), 7);
  world.set_map(16, 16);
  world.set_tile({6, 6}, "wall");
  world.spawn("imp", {10, 10});
  Input input;
  input.set_move({0.25_fx, 0});
  world.step(std::vector<Command>{Join{PlayerNumber{0}, "Ada"}});
  world.step(std::vector<Command>{SetInput{PlayerNumber{0}, input}});
  std::size_t events = 0;
  for (int tick = 0; tick < 200; ++tick) events += world.step().events.size();
  World copy(rules());
  copy.load(saved_world_from_bytes(to_bytes(world.save())));
  const EntityId hero = copy.controlled_by(copy.seat(PlayerNumber{0}));

  const client::Destination destination = client::Destination::parse("192.0.2.1/duel");
  client::Client player(client::Time{}, {.name = "Ada"}, {{"192.0.2.1"}});
  const bool says_hello = player.poll_datagram(client::Time{}).has_value();

  std::printf("%016llx, %zu events, hp %s, %zu differences; %s %s %s %d\n",
              static_cast<unsigned long long>(copy.checksum()), events,
              shown::display(copy.get(hero, "hp")).c_str(),
              compare(world.save(), copy.save()).size(), destination.server.c_str(),
              destination.room.c_str(), std::string(name_of(player.status().state)).c_str(),
              says_hello ? 1 : 0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
