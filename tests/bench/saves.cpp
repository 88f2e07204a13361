// A recorded room whose 1,000 players each change a state every second, with that state saved in
// SQLite and not. The disk and the store work on their own threads, as in a server.

#include <unistd.h>

#include "base/text/message.hpp"
#include "server/players/player_store.hpp"
#include "server/storage/recording_persistence.hpp"
#include "sim/script/match/open_game.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/bench/threaded_room.hpp"

namespace sametick::bench {
namespace {

constexpr std::uint32_t earning_players = 1000;

Match start_earners(std::map<std::string, std::string> settings) {
  return start_match({.folder = SAMETICK_BENCH_GAMES "/earners",
                      .settings = std::move(settings),
                      .seed = 1,
                      .max_players = earning_players});
}

std::int64_t gold_in(const World& world) {
  std::int64_t sum = 0;
  for (const EntityId seat : world.seats()) sum += world.get(seat, "gold").integer();
  return sum;
}

/// Gives the samples of the room that saves and of the other, and the gold that was earned.
std::pair<std::array<std::vector<double>, 2>, std::int64_t> race_earners(
    DiskWriter& disk, players::PlayerStore& store, bool ranked) {
  constexpr int warm_up_ticks = 90;
  constexpr int rounds = 31;
  constexpr int ticks_per_round = 30;
  server::RecordingPersistence saving(disk, "saving");
  server::RecordingPersistence plain(disk, "plain");
  server::RoomHooks hooks = saving.hooks();
  hooks.open_store = [&](const Match& match) {
    const saves::MatchKey key{store.new_match_id(), match.game_id(), "saving"};
    return store.open(
        {key, {}, match.world().rules().leaderboards, saving.follow_saves(key, store.signal())});
  };
  std::array rooms{
      ThreadedRoom(start_earners({{"saved", "true"}, {"ranked", ranked ? "true" : "false"}}), 1,
                   hooks),
      ThreadedRoom(start_earners({}), 1, plain.hooks())};
  for (ThreadedRoom& room : rooms) {
    for (int tick = 0; tick < warm_up_ticks; ++tick) room.tick();
    if (room.world().seats().size() != earning_players) fail("not all players have joined");
  }
  // The sides take turns tick by tick, so that the load of the machine falls on both alike.
  std::array<std::vector<double>, 2> samples;
  for (int round = 0; round < rounds; ++round) {
    for (std::vector<double>& side : samples) side.emplace_back();
    for (int tick = 0; tick < ticks_per_round; ++tick) {
      for (std::size_t side = 0; side < rooms.size(); ++side)
        samples[side].back() += rooms[side].tick() / ticks_per_round;
    }
  }
  if (gold_in(rooms[0].world()) < rounds * earning_players) fail("the players have not earned");
  return {samples, gold_in(rooms[0].world())};
}

Result measure_saves(const std::string& name, bool ranked) {
  const DataFolder folder(std::filesystem::temp_directory_path() /
                          join_text("sametick-bench-", getpid()));
  const auto connect = [&] { return players::open_sqlite(folder.path() / "players.sqlite"); };
  DiskWriter disk(folder, {}, {});
  players::PlayerStore store({connect}, {}, {});
  store.mark_started();
  const auto [samples, gold] = race_earners(disk, store, ranked);
  disk.wait_until_written();
  store.stop();
  const std::string stored = connect()->run("SELECT sum(value) FROM sametick_states").at(0).at(0);
  std::filesystem::remove_all(folder.path());
  if (stored != std::to_string(gold)) fail("the store has ", stored, " gold, and not ", gold);
  return {name, summarise(samples[0]), "the same room with nothing saved", summarise(samples[1])};
}

}  // namespace

void add_save_scenes(std::vector<Scene>& scenes) {
  for (const bool ranked : {false, true}) {
    const std::string name = ranked ? "saves-1000-ranked" : "saves-1000";
    scenes.push_back({.name = name, .measure_itself = [=] { return measure_saves(name, ranked); }});
  }
}

}  // namespace sametick::bench
