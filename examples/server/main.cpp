// The stock server, with one thinker in C++. The game in `game/` names it.

#include <sametick/server/main.hpp>

using namespace sametick;

int main(int count, char** arguments) {
  const auto circle = [](World& world, const Call& call) {
    world.set_velocity(call.self, direction(Fixed::ratio(world.tick().count % 60, 60)) * 3);
  };
  return server_main(count, arguments, {{"circle", circle}});
}
