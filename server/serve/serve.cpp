#include "server/serve/serve.hpp"

#include <fmt/core.h>

#include <bit>
#include <csignal>

#include "protocol/key_file/key_file.hpp"
#include "server/host/exit_status.hpp"
#include "server/host/game_lookup.hpp"
#include "server/host/script_host.hpp"
#include "server/room/room.hpp"
#include "server/serve/console_log.hpp"
#include "server/serve/reloader.hpp"
#include "server/serve/room_keeper.hpp"
#include "server/serve/udp_service.hpp"
#include "sim/text/message.hpp"
#include "sim/text/utf8.hpp"

namespace sametick {
namespace {

using net::EventLoop;
using server::LogLevel;

constexpr net::Duration edit_check_interval = std::chrono::milliseconds(200);

std::string room_password(const ServeOptions& options) {
  std::string password = options.password;
  if (!options.password_file.empty()) {
    constexpr std::size_t max_file_bytes = 4096;
    const std::string shown = printable(options.password_file.string());
    const auto text = net::read_small_file(options.password_file, max_file_bytes);
    if (!text) fail(shown, ": there is no such file");
    password = text->substr(0, text->find_first_of("\r\n"));
    if (constexpr std::string_view mark = "\xef\xbb\xbf"; password.starts_with(mark))
      password.erase(0, mark.size());
    if (password.empty()) fail(shown, ": its first line should be the password, and is empty");
  }
  if (password.size() > replication::max_password_bytes)
    fail("a password has at most ", replication::max_password_bytes, " bytes");
  return password;
}

server::RoomSettings room_settings(const ServeOptions& options) {
  server::RoomSettings settings{.password = room_password(options),
                                .bots = options.bots,
                                .grace = std::chrono::seconds(options.grace_s)};
  if (options.no_spectators) settings.max_spectators = 0;
  return settings;
}

GameChoice game_choice(const ServeOptions& options) {
  GameChoice game = options.game;
  if (game.folder.empty()) game.folder = find_game("arena");
  if (!options.seed_given)
    game.seed = std::bit_cast<std::uint64_t>(net::Randomness::system().bytes<8>());
  return game;
}

MatchHost logging_host(const server::Log& log) {
  const auto printed = std::make_shared<server::ThrottledLog>(log, net::Rate::per_second(20, 200));
  return {.print =
              [printed](const std::string& line) {
                printed->write(EventLoop::now(), LogLevel::info, line);
              },
          .cpu_time_ms = thread_cpu_time_ms};
}

DiskLimits disk_limits(const ServeOptions& options) {
  constexpr std::uint64_t megabyte = 1'000'000;
  return {.total_bytes = options.recordings_total_mb * megabyte,
          .file_bytes = options.recording_mb * megabyte};
}

}  // namespace

int run_serve(const ServeOptions& options) {
  const server::Log log = server::console_log(server::parse_log_level(options.log_level));
  if (options.http != "off") fail("this server has no HTTP interface: use --http off");
  const net::Endpoint endpoint = net::Endpoint::parse(options.listen);
  const server::RoomSettings settings = room_settings(options);
  const GameChoice game = game_choice(options);
  const MatchHost host = logging_host(log);

  // A signal that comes while the game loads waits for the loop.
  EventLoop loop;
  std::function<void(const std::string&)> stop;
  const server::StopRequests stop_requests(loop, options.exit_with_stdin,
                                           [&](const std::string& why) { stop(why); });
  std::function<void()> adopt_now;
  const EventLoop::Subscription adopt_requests =
      loop.on_signals({SIGUSR1}, [&](int /*signal*/) { adopt_now(); });
  std::optional<server::Reloader> reloader;
  if (options.watch) reloader.emplace(game, host, log);
  Match match = start_match(game, host);

  const net::UdpSocket socket = server::listen_or_fail(endpoint);
  const DataFolder data(options.data);
  const net::KeyPair keys = net::load_or_create_key(options.data / "server.key");

  DiskWriter disk(data, disk_limits(options), server::recording_log(log));
  server::RoomKeeper keeper(disk, settings.name, host);
  if (!options.fresh && !options.watch && !options.no_record) {
    if (auto recovered = keeper.recover(game, options.seed_given)) match = std::move(*recovered);
  }
  if (!options.no_record) disk.start_pruning();
  server::Room room(EventLoop::now(), std::move(match), settings, log,
                    options.no_record ? server::RoomObserver{} : keeper.observer());
  server::Server server(keys, net::Randomness::system(),
                        {.max_connections_per_address = options.connections_per_address}, log);
  server.add(room);

  bool stopping = false;
  server::UdpService service(loop, socket, server, [&] {
    if (!stopping && keeper.adopt_change(EventLoop::now(), room)) service.wake();
    if (server.finished() && (stopping || !reloader)) loop.stop();
  });
  stop = [&](const std::string& why) {
    if (!std::exchange(stopping, true)) log(LogLevel::info, "stopping on " + why);
    server.stop(EventLoop::now());
    keeper.finish(room);
    service.wake();
  };
  adopt_now = [&] {
    if (!keeper.change_is_pending()) log(LogLevel::info, "no change is pending");
    if (!stopping && keeper.adopt_change(EventLoop::now(), room, true)) service.wake();
  };
  net::Timer edit_timer(loop, [&] {
    if (std::optional<Match> edited = stopping ? std::nullopt : reloader->poll()) {
      keeper.finish(room);
      room.replace_match(EventLoop::now(), std::move(*edited));
      room.announce("the game was edited, and starts again");
      log(LogLevel::info, "the game was edited, and starts again");
      service.wake();
    }
    edit_timer.set(EventLoop::now() + edit_check_interval);
  });
  if (reloader) edit_timer.set(EventLoop::now());

  log(LogLevel::info, fmt::format("listening on {} (UDP) with key {}",
                                  socket.local_address().text(), keys.public_key.text()));
  log(LogLevel::info,
      fmt::format("room {}: {} with seed {}, for {} players", settings.name, game.folder.string(),
                  room.match().setup().seed, room.match().setup().max_players));
  if (options.json) server::print_ready_line(socket, keys.public_key);
  loop.run();
  log(LogLevel::info, fmt::format("stopped after {} ticks", room.statistics().ticks));
  return room.failed() && !stopping ? exit_status::failure : exit_status::success;
}

}  // namespace sametick
