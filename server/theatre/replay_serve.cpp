#include "server/theatre/replay_serve.hpp"

#include <fmt/format.h>

#include "server/host/exit_status.hpp"
#include "server/room/server.hpp"
#include "server/serve/console_log.hpp"
#include "server/serve/udp_service.hpp"
#include "server/theatre/theatre.hpp"
#include "server/tools/replay_input.hpp"

namespace sametick {

int run_replay_serve(const ReplayServeOptions& options) {
  using net::EventLoop;
  const server::Log log = server::console_log(server::LogLevel::info);
  const net::Endpoint endpoint = net::Endpoint::parse(options.listen);
  RecordingPart part = open_part(options.file, options.range);
  server::Theatre theatre(
      EventLoop::now(),
      replay::Playback(std::move(part.recording), {.host = quiet_host(options.functions)}),
      part.first, part.last, log);

  const net::UdpSocket socket = server::listen_or_fail(endpoint);
  net::Randomness randomness = net::Randomness::system();
  const net::KeyPair keys = net::KeyPair::generate(randomness);
  server::Server server(keys, std::move(randomness), {}, log);
  server.add(theatre);

  EventLoop loop;
  server::UdpService service(loop, socket, server);
  const server::StopRequests stop_requests(loop, options.exit_with_stdin,
                                           [&](const std::string& /*why*/) {
                                             server.stop(EventLoop::now());
                                             service.wake();
                                           });
  if (options.json) {
    server::print_ready_line(socket, keys.public_key);
  } else {
    log(server::LogLevel::info,
        fmt::format("watch with: sametick play {} --spectate --server-key {}",
                    socket.local_address().text(), keys.public_key.text()));
  }
  loop.run();
  return theatre.failed() ? exit_status::failure : exit_status::success;
}

}  // namespace sametick
