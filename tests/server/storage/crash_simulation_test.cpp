// The whole server is killed at any step, on a disk that does its worst.
// SAMETICK_CRASH_SEEDS=FIRST-LAST runs other seeds than the usual ones.

#include <gmock/gmock.h>

#include <cstdlib>
#include <deque>
#include <sstream>

#include "base/text/message.hpp"
#include "sim/replay/verify.hpp"
#include "tests/rig/stored_server.hpp"

namespace sametick::testing {
namespace {

using server::LiveRoom;

/// `count` lives in a local, so the match shows if a restart ever loses one. Version 2 drops a
/// state.
std::string counting_game(const std::string& id, unsigned version) {
  return join_text("-- version ", version, "\ngame.about { api = 1, tick_rate = 10, id = '", id,
                   R"(' }
    local count = 0
    game.kind('walker', { look = {}, body = {}, controller = {} })
    game.player { on_round = function(player) player:spawn('walker', world.spawn_point()) end }
    game.match { states = { drift = 0, )",
                   version == 2 ? "" : "luck = 0", R"( }, think = function(match)
      count = count + 1
      match.drift = world.tick - count
      )",
                   version == 2 ? "" : "match.luck = math.random(1, 1000)", " end }");
}

/// Where a room stood at some time.
struct Moment {
  net::Time time;
  std::uint64_t seed = 0;
  Tick tick;
  bool paused = false;
  double speed = 1;
};

struct History {
  /// Back to the last that is a second old.
  std::deque<Moment> moments;
  /// The log has said that the disk does not take this room's ticks.
  bool is_excused = false;
};

class CrashSimulation {
 public:
  explicit CrashSimulation(std::uint64_t seed) : server_(seed), random_(seed) {
    server_.limits = {.total_bytes = 12000 + pick(4) * 20000, .file_bytes = 2500 + pick(3) * 2000};
    for (const char* id : {"red", "blue", "arena"})
      folders_[id] = server_.install(id, counting_game(id, 0));
  }

  void run() {
    start({{"game", folders_["red"]}});
    server_.write();
    Rig::Peer& ann = server_.rig.connect({.room = "main", .name = "ann"});
    for (int life = 0; life < 4 && !::testing::Test::HasFailure(); ++life) {
      for (std::uint64_t steps = pick(12); steps > 0; --steps) {
        ann->set_input({.move_x = static_cast<std::int8_t>(random_())});
        pick(3) == 0 ? meddle_with_disk() : operate();
        run_for(pick(2) == 0 ? pick(100) * 1ms : pick(3000) * 1ms);
      }
      end_life();
      start_again();
    }
  }

  // For each restart and room, whether its loss was measured or the log had owned up to one.
  std::uint64_t checked_rooms = 0;
  std::uint64_t excused_rooms = 0;

 private:
  std::uint64_t pick(std::uint64_t count) { return random_() % count; }

  void observe() {
    const net::Time now = server_.rig.now;
    for (const server::RoomStatus& room : server_.rig.overview().rooms) {
      if (room.state >= server::RoomStatus::State::failed || room.tick_rate == 0) continue;
      std::deque<Moment>& moments = histories_[room.listing.name].moments;
      moments.push_back(
          {now, room.seed, room.tick, room.state == server::RoomStatus::State::paused, room.speed});
      while (moments.size() > 1 && moments[1].time <= now - 1s) moments.pop_front();
    }
    read_log();
  }

  void read_log() {
    for (; lines_read_ < server_.rig.log.size(); ++lines_read_) {
      const std::string& line = server_.rig.log[lines_read_];
      for (auto& [name, history] : histories_) {
        if (!line.starts_with("room " + name + ":")) continue;
        if (line.find("RECORDING HAS STOPPED") != std::string::npos) history.is_excused = true;
        if (line.find("recording to") != std::string::npos) history.is_excused = false;
      }
    }
  }

  void run_for(net::Duration duration) {
    server_.run_for(duration, [this] { observe(); });
    if (!server_.stalled && duration > 0s) has_stalled_since_write_ = false;
    observe();
  }

  void meddle_with_disk() {
    server_.disk.capacity_bytes = SimulatedDisk::unlimited;
    server_.disk.failure_percent = 0;
    server_.stalled = false;
    switch (pick(8)) {
      case 0: server_.disk.capacity_bytes = server_.disk.used_bytes() + pick(600); break;
      case 1: server_.disk.failure_percent = 20; break;
      case 2: server_.stalled = has_stalled_since_write_ = true; break;
      default: break;
    }
  }

  void edit_a_game() {
    const char* id = pick(2) == 0 ? "red" : "blue";
    server_.install(id, counting_game(id, static_cast<unsigned>(pick(3))));
  }

  /// By force, a match becomes another game's. After a crash it may then be of either.
  void adopt(LiveRoom& room, bool by_force) {
    const std::string game = room.room().match().setup().source.name;
    room.adopt_change(by_force);
    const MatchSetup& setup = room.room().match().setup();
    if (by_force && setup.source.name != game) server_.games[setup.seed] = "either";
  }

  void operate() {
    const std::uint64_t choice = pick(10);
    const std::uint64_t amount = pick(200);
    if (choice == 0) edit_a_game();
    if (choice == 9 && !server_.rig.scheduler->find_room("den")) {
      config::Layer own;
      own.put(*config::find_key("name"), {"den"});
      server_.rig.opener->open_room(server_.configuration->plan_requested_room(own),
                                    [](const auto&) {});
    }
    const std::vector<std::string> rooms = server_.rig.scheduler->room_names();
    // A refusal is an answer like any other.
    server_.operate(
        [&](LiveRoom& room) {
          switch (choice) {
            case 0: adopt(room, amount % 2 == 0); break;
            case 1: room.room().set_paused(true); break;
            case 2: room.room().set_paused(false); break;
            case 3: room.room().step(static_cast<std::uint32_t>(amount)); break;
            case 4: room.room().set_speed(static_cast<double>(1 + amount % 8) / 2); break;
            case 5: room.restart(); break;
            case 6: room.restore(""); break;
            case 7: room.change_map("yard"); break;
            default: break;
          }
        },
        rooms[pick(rooms.size())]);
    observe();
  }

  void end_life() {
    const std::uint64_t way = pick(4);
    was_behind_ = has_stalled_since_write_ && server_.rig.logged("the disk falls behind") != 0;
    if (way == 0) {
      server_.stalled = was_behind_ = false;
      server_.stop();
      read_log();
      return;
    }
    if (way == 1) {
      // It dies in the middle of what the disk is given next.
      server_.rig.run_until(
          [&] {
            observe();
            return false;
          },
          40ms);
      server_.disk.changes_left = pick(4);
      server_.write();
    }
    server_.kill();
    server_.disk.changes_left = SimulatedDisk::unlimited;
    if (pick(2) == 0) server_.disk.cut_power();
  }

  void start(StoredServer::Flags flags) {
    // So the default game is the small one that stands beside the others.
    flags["games"] = std::filesystem::path(folders_["arena"]).parent_path();
    flags.insert({{"bots", "1"}, {"run_empty", pick(2) == 0 ? "true" : "false"}});
    server_.stalled = has_stalled_since_write_ = false;
    server_.start(flags, {"main", "side"});
    lines_read_ = 0;
  }

  void start_again() {
    if (pick(3) == 0) edit_a_game();
    if (pick(2) == 0) meddle_with_disk();
    StoredServer::Flags flags{{"max_players", std::to_string(4 + pick(2))}};
    const std::uint64_t choice = pick(10);
    const std::string game = choice == 0 ? "blue" : choice < 4 ? "" : "red";
    if (!game.empty()) flags["game"] = folders_[game];
    if (choice == 9) flags["fresh"] = "true";
    for (std::uint64_t kills = pick(4) == 0 ? 3 : 0; kills > 0; --kills) start(flags);
    start(flags);

    const std::map<std::string, History> before = std::exchange(histories_, {});
    for (const auto& [name, history] : before) {
      const bool is_excused = history.is_excused || was_behind_;
      ++(is_excused ? excused_rooms : checked_rooms);
      // A room that was made a moment ago, or on a disk that failed, may not have been saved.
      if (is_excused || (name == "den" && !server_.rig.scheduler->find_room(name))) continue;
      SCOPED_TRACE("room " + name + "\n" + server_.log());
      const bool may_be_displaced =
          choice == 9 || std::ranges::any_of(history.moments, [&](const Moment& moment) {
            return (!game.empty() && server_.games[moment.seed] != game) ||
                   (name == "den" && moment.tick == Tick{});
          });
      check_room(name, history, may_be_displaced);
    }
    observe();
    server_.write();
    observe();
    for (const std::string& name : server_.rig.scheduler->room_names())
      EXPECT_EQ(server_.state("drift", name), "0") << name;
    verify_files();
  }

  void check_room(const std::string& name, const History& history, bool may_be_displaced) {
    const server::RoomStatus now = server_.rig.status(name);
    std::vector<Moment> same;
    std::ranges::copy_if(history.moments, std::back_inserter(same),
                         [&](const Moment& moment) { return moment.seed == now.seed; });
    if (same.empty()) {
      EXPECT_TRUE(may_be_displaced) << "the match is gone";
      return;
    }
    EXPECT_GE(recovered_tick(name), std::ranges::min(same, {}, &Moment::tick).tick.count);
    EXPECT_TRUE(std::ranges::any_of(same, [&](const Moment& moment) {
      return moment.paused == (now.state == server::RoomStatus::State::paused) &&
             moment.speed == now.speed;
    }));
  }

  std::int64_t recovered_tick(const std::string& name) const {
    constexpr std::string_view lead = "ed at tick ";
    for (const std::string& line : server_.rig.log) {
      if (line.starts_with("room " + name + ": re") && line.find(lead) != std::string::npos)
        return std::stoll(line.substr(line.find(lead) + lead.size()));
    }
    return -1;
  }

  void verify_files() {
    for (const StoredRecording& file : server_.folder.recordings()) {
      if (!verified_.emplace(file.path.string(), file.size_bytes).second) continue;
      EXPECT_FALSE(file.set_aside) << server_.log();
      EXPECT_TRUE(replay::verify(replay::Recording(server_.disk.read(file.path))).ok())
          << file.path;
    }
  }

  StoredServer server_;
  std::mt19937_64 random_;
  std::map<std::string, std::string> folders_;
  std::map<std::string, History> histories_;
  std::set<std::pair<std::string, std::uint64_t>> verified_;
  std::size_t lines_read_ = 0;
  bool has_stalled_since_write_ = false;
  bool was_behind_ = false;
};

TEST(CrashSimulation, NoRoomLosesMoreThanASecondUnlessTheLogSaysSoAndEveryFileVerifies) {
  std::uint64_t first = 1;
  std::uint64_t last = 200;
  std::uint64_t checked = 0;
  std::uint64_t excused = 0;
  char dash = 0;
  if (const char* seeds = std::getenv("SAMETICK_CRASH_SEEDS"))
    std::istringstream(seeds) >> first >> dash >> last;
  for (std::uint64_t seed = first; seed <= last && !HasFailure(); ++seed) {
    SCOPED_TRACE(join_text("seed ", seed));
    CrashSimulation simulation(seed);
    simulation.run();
    checked += simulation.checked_rooms;
    excused += simulation.excused_rooms;
  }
  // Excuses must be the exception, or this test would show nothing.
  EXPECT_GT(checked, 2 * excused);
  RecordProperty("checked_rooms", std::to_string(checked));
  RecordProperty("excused_rooms", std::to_string(excused));
}

}  // namespace
}  // namespace sametick::testing
