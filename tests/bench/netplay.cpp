// The real server program, over loopback, with its clients on another core.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text/message.hpp"
#include "tests/bench/floor.hpp"
#include "tests/bench/load_client.hpp"
#include "tests/bench/players.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/bench/served_game.hpp"

namespace sametick::bench {
namespace {

using namespace std::chrono_literals;

constexpr int floor_rounds = 7;

/// What a server and its players did in a run of some seconds.
struct Run {
  Timing cpu;
  Load load;
  /// In each room.
  double ticks = 0;
  double seconds = 0;
  /// A server that falls behind makes fewer than it should.
  double ticks_per_second = 0;
  double stolen_share = 0;
  double snapshots = 0;
  double bytes_up = 0;
  double bytes_down = 0;
};

double seconds_since(client::Time start) {
  return std::chrono::duration<double>(client::Driver::now() - start).count();
}

/// A round is a second, or longer if the clients' core is too busy to end it on time.
Run watch_run(const CoreSplit& cores, const ServedGame& server, Players& players, int rounds,
              double rooms = 1) {
  const Players::Totals before = players.totals();
  const double stolen_s = cores.stolen_s();
  const double ticks_before = server.ticks();
  const client::Time start = client::Driver::now();
  std::vector<double> samples;
  for (int round = 0; round < rounds; ++round) {
    const client::Time round_start = client::Driver::now();
    const double cpu_before = server.process().cpu_time_ns();
    players.run_for(1s);
    samples.push_back((server.process().cpu_time_ns() - cpu_before) / seconds_since(round_start));
  }
  const double ticks = (server.ticks() - ticks_before) / rooms;
  const double seconds = seconds_since(start);
  for (double& sample : samples) sample *= seconds / ticks;
  const auto growth = [&before, after = players.totals()](double Players::Totals::* count) {
    return after.*count - before.*count;
  };
  const auto flow = [&](double datagrams, double bytes) {
    return Flow{datagrams / ticks, static_cast<std::size_t>(bytes / datagrams)};
  };
  const double bytes_up = growth(&Players::Totals::bytes_up);
  const double bytes_down = growth(&Players::Totals::bytes_down);
  return {.cpu = summarise(std::move(samples)),
          .load = {players.count(), netplay_tick_rate,
                   flow(growth(&Players::Totals::datagrams_up), bytes_up),
                   flow(growth(&Players::Totals::datagrams_down), bytes_down)},
          .ticks = ticks,
          .seconds = seconds,
          .ticks_per_second = ticks / seconds,
          .stolen_share = (cores.stolen_s() - stolen_s) / seconds,
          .snapshots = growth(&Players::Totals::snapshots),
          .bytes_up = bytes_up,
          .bytes_down = bytes_down};
}

double percentile(std::vector<double> samples, std::size_t percent) {
  std::sort(samples.begin(), samples.end());
  return samples[(samples.size() * percent + 99) / 100 - 1];
}

Result beside_floor(const std::string& scene, const CoreSplit& cores, const Run& run) {
  const Timing floor = measure_floor(cores, run.load, floor_rounds);
  const auto clients = static_cast<double>(run.load.clients);
  fmt::print(
      "  traffic       {:.2f} datagrams of {} bytes down, {:.2f} of {} up, per client and tick\n",
      run.load.down.datagrams_per_tick / clients, run.load.down.datagram_bytes,
      run.load.up.datagrams_per_tick / clients, run.load.up.datagram_bytes);
  fmt::print(
      "  processor     {:.1f} us per client and tick, {:.2f} times the floor's {:.1f}; steal "
      "{:.1f}%\n",
      run.cpu.median_ns / clients / 1000, run.cpu.median_ns / floor.median_ns,
      floor.median_ns / clients / 1000, 100 * run.stolen_share);
  return {scene, run.cpu, "floor", floor};
}

/// Each player knows exactly where it is. This holds what some of the others see against that.
class Surveyor {
 public:
  void note(std::size_t index, const shown::View& view) {
    seen_ += view.entities.size();
    exact_[view.tick].emplace_back(view.you, view.eye);
    if (index % 64 != 0) return;
    for (const shown::Entity& entity : view.entities) {
      if (entity.player) sightings_.push_back({view.tick, entity.id, entity.position});
    }
  }

  double entities_seen() const { return static_cast<double>(seen_); }

  double largest_error() {
    Fixed largest;
    for (const auto& [tick, id, position] : sightings_) {
      for (const auto& [known, place] : exact_[tick]) {
        if (known == id) largest = std::max(largest, length(position - place));
      }
    }
    return largest.to_double();
  }

 private:
  struct Sighting {
    Tick tick;
    EntityId id;
    Vec position;
  };

  std::size_t seen_ = 0;
  std::map<Tick, std::vector<std::pair<EntityId, Vec>>> exact_;
  std::vector<Sighting> sightings_;
};

Result measure_crowd() {
  const CoreSplit cores;
  Surveyor surveyor;
  Run run;
  {
    ServedGame server(cores, SAMETICK_BENCH_GAMES "/crowd", {"--max-players", "256"});
    bool is_measured = false;
    const auto players =
        real_players(server.address(), 256, true, [&](std::size_t index, client::Client& one) {
          if (is_measured) surveyor.note(index, one.snapshot());
        });
    players->run_for(3s);
    is_measured = true;
    run = watch_run(cores, server, *players, 11);
    server.stop();
  }
  const double in_view = surveyor.entities_seen() / run.snapshots;
  const double error = surveyor.largest_error();
  fmt::print("crowd: 256 players among 1,000 moving entities, {:.0f} in view\n", in_view);
  fmt::print(
      "  payload       {:.2f} bytes per entity in view and tick, which is at most {:.3f} tile "
      "off\n",
      run.bytes_down / surveyor.entities_seen(), error);
  if (in_view < 90 || error > 0.125) fail("the crowd was not seen as it should be");
  return beside_floor("crowd", cores, run);
}

Result measure_arena(std::size_t count) {
  const std::string name = fmt::format("arena-{}", count);
  const CoreSplit cores;
  Run run;
  {
    ServedGame server(cores, SAMETICK_ARENA,
                      {"--map", "sprawl", "--max-players", std::to_string(count)});
    const auto players = load_players(server.address(), count);
    players->run_for(5s);
    const double overflows = server.overflows();
    run = watch_run(cores, server, *players, 21);
    TickTimes times;
    server.add_tick_times("main", static_cast<std::size_t>(run.ticks), times);
    const double median_ms = percentile(times.took_ms, 50);
    const double slow_ms = percentile(times.took_ms, 99);
    const double sent = run.load.up.datagrams_per_tick * run.ticks;
    const double player_seconds = run.seconds * static_cast<double>(count);
    fmt::print("{}: {} players who all move and fire without a pause\n", name, count);
    fmt::print(
        "  ticks         {:.1f} a second; median {:.1f} ms; 99% {:.1f} ms, or {:.2f} times that\n",
        run.ticks_per_second, median_ms, slow_ms, slow_ms / median_ms);
    fmt::print("  input         {:.1f} datagrams a second from each player, {:.2f}% dropped\n",
               sent / player_seconds, 100 * (server.overflows() - overflows) / sent);
    fmt::print("  snapshots     {:.1f} a second for each player\n", run.snapshots / player_seconds);
    fmt::print("  peak memory   {:.0f} MB\n", server.process().peak_resident_bytes() / 1e6);
    server.stop();
  }
  return beside_floor(name, cores, run);
}

Run run_on_transport(const CoreSplit& cores, std::size_t count, bool on_websockets) {
  ServedGame server(cores, SAMETICK_ARENA,
                    {"--map", "sprawl", "--max-players", std::to_string(count), "--web",
                     on_websockets ? "127.0.0.1:0" : "off", "--log-level", "error"});
  const auto players = on_websockets ? websocket_players(server.web_address(), count)
                                     : load_players(server.address(), count);
  players->run_for(2s);
  const Run run = watch_run(cores, server, *players, 5);
  server.stop();
  // A server that served fewer would seem cheaper.
  if (run.snapshots < 0.95 * run.ticks * static_cast<double>(count))
    fail("the players did not get a snapshot in every tick");
  return run;
}

/// The two take turns, so that a change in the machine's load falls on both alike.
Result measure_websockets() {
  constexpr std::size_t count = 256;
  constexpr int turns = 3;
  const CoreSplit cores;
  fmt::print("websockets-256: 256 players of arena who move and fire, on WebSockets or on UDP\n");
  std::vector<double> websocket_ns;
  std::vector<double> udp_ns;
  for (int turn = 0; turn < 2 * turns; ++turn) {
    const bool on_websockets = turn % 2 == 0;
    const Run run = run_on_transport(cores, count, on_websockets);
    (on_websockets ? websocket_ns : udp_ns).push_back(run.cpu.median_ns);
    fmt::print(
        "  {:<13} {:.1f} us per client and tick; {:.2f} datagrams of {} bytes down, {:.2f} up\n",
        on_websockets ? "WebSockets" : "UDP", run.cpu.median_ns / count / 1000,
        run.load.down.datagrams_per_tick / count, run.load.down.datagram_bytes,
        run.load.up.datagrams_per_tick / count);
  }
  const Result result{"websockets-256", summarise(websocket_ns), "UDP", summarise(udp_ns)};
  fmt::print("  processor     {:.2f} times that of UDP\n",
             result.ours.median_ns / result.theirs.median_ns);
  return result;
}

Result measure_rooms() {
  constexpr std::size_t rooms = 200;
  const CoreSplit cores;
  Run run;
  {
    ServedGame server(cores, SAMETICK_ARENA, {"--on-demand"});
    const auto players = load_players(server.address(), 4 * rooms, rooms);
    players->run_for(3s);
    run = watch_run(cores, server, *players, 11, rooms);
    TickTimes times;
    for (std::size_t room = 0; room < rooms; ++room) {
      server.add_tick_times(std::to_string(room), static_cast<std::size_t>(run.ticks), times);
      players->run_for(5ms);
    }
    fmt::print("rooms-200: 200 rooms of arena, each with 4 players who move and fire\n");
    fmt::print("  ticks         {:.1f} a second in each room; 99% begin within {:.1f} ms\n",
               run.ticks_per_second, percentile(times.delay_ms, 99));
    fmt::print("  one core      {:.0f}% busy; peak memory {:.0f} MB\n",
               run.cpu.median_ns * run.ticks_per_second / 1e7,
               server.process().peak_resident_bytes() / 1e6);
    server.stop();
  }
  return beside_floor("rooms-200", cores, run);
}

Result measure_idle() {
  const CoreSplit cores;
  Run run;
  std::size_t in_view = 0;
  {
    ServedGame server(cores, SAMETICK_BENCH_GAMES "/sleepers", {});
    const auto players =
        real_players(server.address(), 1, false, [&](std::size_t /*index*/, client::Client& one) {
          in_view = one.snapshot().entities.size();
        });
    players->run_for(2s);
    run = watch_run(cores, server, *players, 7);
    server.stop();
  }
  fmt::print("idle-player: one player among 10,000 sleepers, {} in view\n", in_view);
  fmt::print("  payload       {:.0f} bytes a second down, {:.0f} up\n",
             run.bytes_down / run.seconds, run.bytes_up / run.seconds);
  return beside_floor("idle-player", cores, run);
}

}  // namespace

void add_netplay_scenes(std::vector<Scene>& scenes) {
  scenes.push_back({.name = "crowd", .measure_itself = measure_crowd});
  scenes.push_back({.name = "arena-1000", .measure_itself = [] { return measure_arena(1000); }});
  scenes.push_back({.name = "arena-2000", .measure_itself = [] { return measure_arena(2000); }});
  scenes.push_back({.name = "websockets-256", .measure_itself = measure_websockets});
  scenes.push_back({.name = "rooms-200", .measure_itself = measure_rooms});
  scenes.push_back({.name = "idle-player", .measure_itself = measure_idle});
}

}  // namespace sametick::bench
