#include "server/commands/server_process.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <utility>

#include "base/json/json_text.hpp"

namespace sametick::server {

StopRequests::StopRequests(net::EventLoop& loop, bool with_stdin,
                           const std::function<void(const std::string& why)>& stop)
    : signals_(loop.on_signals({SIGINT, SIGTERM}, [stop](int signal) {
        stop(signal == SIGINT ? "SIGINT" : "SIGTERM");
      })) {
  // `nohup` asks a program to outlive its terminal by starting it with the signal ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    hangup_ = loop.on_signals({SIGHUP}, [stop, seen = false](int /*signal*/) mutable {
      // A terminal that closes may send two, and a second request would cut a drain short.
      if (!std::exchange(seen, true)) stop("SIGHUP");
    });
  }
  // A reader of the log that goes away must not end the match.
  std::signal(SIGPIPE, SIG_IGN);
  if (!with_stdin) return;
  stdin_ = loop.on_readable(STDIN_FILENO, [this, stop] {
    std::array<char, 4096> ignored;
    const ssize_t count = read(STDIN_FILENO, ignored.data(), ignored.size());
    if (count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN))) return;
    stop("the end of standard input");
    stdin_.reset();
  });
}

void print_ready_line(const GamePort& port, const net::PublicKey& key, const std::string& http) {
  net::Address address = port.udp().local_address();
  if (address.is_wildcard()) address = net::Address::ipv4({127, 0, 0, 1}, address.port);
  nlohmann::ordered_json line{
      {"address", address.text()}, {"port", address.port}, {"key", key.text()}};
  if (!http.empty()) line["http"] = http;
  if (const std::optional<net::Endpoint> web = port.web_address()) line["web"] = web->text();
  print_json(line);
  std::fflush(stdout);
}

}  // namespace sametick::server
