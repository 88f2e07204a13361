// A client of any Sametick game. It says hello, walks east, and prints what it would draw.

#include <iostream>

#include <sametick/client/driver.hpp>

using namespace sametick;
using namespace std::chrono_literals;

int main(int count, char** arguments) try {
  client::Driver driver;
  const auto destination =
      client::Destination::parse(count > 1 ? arguments[1] : "localhost").resolve();
  client::Client& player = driver.connect(destination, {.name = "Walker"});

  for (int frames = 0; frames < 60 && !player.status().over();) {
    driver.run_for(16ms);
    if (player.status().state != client::State::playing) continue;
    if (frames++ == 0) player.chat("hello");
    player.set_input({.move_x = 127});

    const shown::View& view = player.frame(client::Driver::now());
    for (const shown::Entity& entity : view.entities)
      std::cout << entity.glyph(view.tick) << " at " << to_string(entity.position) << '\n';
    for (const shown::ChatLine& line : player.take_chat())
      std::cout << line.sender << ": " << line.text << '\n';
  }
  if (player.status().over()) throw Error(player.status().message);
  driver.leave_all();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
