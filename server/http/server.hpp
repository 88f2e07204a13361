#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "protocol/transport/time.hpp"
#include "protocol/udp/endpoint.hpp"
#include "server/http/message.hpp"

namespace sametick::http {

/// Answers requests on a few threads of its own.
class Server {
 public:
  static constexpr std::size_t max_body_bytes = 64 * 1024;

  struct Handlers {
    /// Sees each request before its body is read, and may refuse it.
    std::function<std::optional<Reply>(const Request& request)> guard;
    std::function<Reply(const Request& request)> answer;
  };

  /// Binds the port, or throws std::runtime_error.
  explicit Server(const net::Endpoint& endpoint);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Where this machine reaches it.
  const net::Endpoint& address() const;
  /// The handlers must not throw.
  void start(Handlers handlers);
  /// Returns false if a caller is still holding a thread when the time is up.
  bool stop(net::Duration limit);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sametick::http
