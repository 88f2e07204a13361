// One large room with one thread and with two.

#include "base/text/message.hpp"
#include "sim/script/match/open_game.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/bench/threaded_room.hpp"

namespace sametick::bench {
namespace {

constexpr std::size_t threaded_players = 2000;

Match start_full_arena() {
  return start_match(
      {.folder = SAMETICK_ARENA, .map = "sprawl", .seed = 1, .max_players = threaded_players});
}

Result measure_room_threads() {
  constexpr int warm_up_ticks = 60;
  constexpr std::uint64_t rounds = 15;
  constexpr std::uint64_t ticks_per_round = 10;
  std::array<ThreadedRoom, 2> rooms{ThreadedRoom(start_full_arena(), 2),
                                    ThreadedRoom(start_full_arena(), 1)};
  for (ThreadedRoom& room : rooms) {
    for (int tick = 0; tick < warm_up_ticks; ++tick) room.tick();
  }
  const std::uint64_t snapshots_before = rooms[0].snapshots();
  std::array<std::vector<double>, 2> samples;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    for (std::size_t side = 0; side < rooms.size(); ++side) {
      double& sample = samples[side].emplace_back();
      for (std::uint64_t tick = 0; tick < ticks_per_round; ++tick)
        sample += rooms[side].tick() / ticks_per_round;
    }
  }
  if (rooms[0].world().checksum() != rooms[1].world().checksum()) fail("the two rooms have parted");
  if (100 * (rooms[0].snapshots() - snapshots_before) <
      99 * threaded_players * rounds * ticks_per_round)
    fail("the clients have missed snapshots");
  return {"room-threads", summarise(samples[0]), "the same room on one thread",
          summarise(samples[1])};
}

}  // namespace

void add_room_thread_scenes(std::vector<Scene>& scenes) {
  scenes.push_back({.name = "room-threads", .measure_itself = measure_room_threads});
}

}  // namespace sametick::bench
