#pragma once

#include "protocol/transport/keys.hpp"
#include "protocol/udp/event_loop.hpp"
#include "server/commands/game_port.hpp"

// How `serve` and `replay serve` deal with the program or the person that started them.

namespace sametick::server {

/// Asks a server to stop on SIGINT, SIGTERM and SIGHUP and, if wanted, when standard input ends: a
/// parent that holds a pipe to it then cannot be outlived.
class StopRequests {
 public:
  StopRequests(net::EventLoop& loop, bool with_stdin,
               const std::function<void(const std::string& why)>& stop);

 private:
  net::EventLoop::Subscription signals_;
  net::EventLoop::Subscription hangup_;
  net::EventLoop::Subscription stdin_;
};

/// One line of JSON on standard output, for a program that has started a server on port 0:
/// `{"address":"127.0.0.1:4747","port":4747,"key":"..."}`. The address is one to connect to from
/// this machine. With an HTTP interface, `http` is its address, and so is `web` for the page.
void print_ready_line(const GamePort& port, const net::PublicKey& key,
                      const std::string& http = {});

}  // namespace sametick::server
