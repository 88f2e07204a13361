#pragma once

#include <functional>
#include <memory>

#include "protocol/transport/time.hpp"
#include "protocol/udp/endpoint.hpp"
#include "server/http/request_reader.hpp"

namespace sametick::http {

/// None of these may throw.
struct Handlers {
  /// It must not wait, since it runs on the thread that serves every connection.
  Guard guard;
  std::function<Reply(const Request& request)> answer;
  /// Whether a caller has proved who it is. It must not wait either. Nobody is trusted without it.
  std::function<bool(const Request& request)> trusts;
  /// It may be empty, and must not wait.
  BodyLimit body_limit;
  /// If not, `answer` runs on the thread that serves every connection, and no others are started.
  bool answers_may_wait = true;
  /// Every reply has these, refusals included.
  Headers headers;
};

struct Limits {
  /// One more takes the place of one whose caller is not trusted and is being waited for: the
  /// oldest from the origin that has the most.
  std::size_t connections = 256;
  /// For all of a request, from when its connection is accepted.
  net::Duration request_time = std::chrono::seconds(5);
  /// For all of a reply, or for each piece of a file.
  net::Duration write_time = std::chrono::seconds(30);
};

/// Serves one request on each connection. One thread does all reading and writing, so a slow caller
/// holds no thread. Answers are worked out on others, and trusted callers have their own.
class Server {
 public:
  /// Binds the port, or throws std::runtime_error.
  explicit Server(const net::Endpoint& endpoint, const Limits& limits = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Where this machine reaches it.
  const net::Endpoint& address() const;
  void start(Handlers handlers);
  /// Takes no more requests. Returns whether those that it had were answered in time.
  bool stop(net::Duration limit);

 private:
  class Acceptor;
  std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace sametick::http
