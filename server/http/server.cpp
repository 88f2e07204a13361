#include "server/http/server.hpp"

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/post.hpp>

#include <cstring>
#include <future>
#include <list>
#include <map>

#include "base/text/message.hpp"
#include "protocol/udp/socket_address.hpp"
#include "server/http/client.hpp"
#include "server/http/connection.hpp"

namespace sametick::http {

using asio::ip::tcp;

class Server::Acceptor {
 public:
  Acceptor(const net::Endpoint& endpoint, const Limits& limits) : context_{limits} {
    const std::string host = endpoint.host.empty() ? "0.0.0.0" : endpoint.host;
    std::string cause = "no such address";
    std::error_code unknown;
    for (const auto& found : tcp::resolver(io_).resolve(host, std::to_string(endpoint.port),
                                                        tcp::resolver::numeric_service, unknown)) {
      try {
        listen(found.endpoint());
        address_ = reachable({host, socket_.local_endpoint().port()});
        return;
      } catch (const std::system_error& error) {
        cause = error.code().message();
      }
    }
    throw std::runtime_error(join_text("cannot listen for HTTP on ", endpoint.text(), ": ", cause));
  }
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;

  ~Acceptor() {
    io_.stop();
    if (running_.valid()) running_.wait();
  }

  const net::Endpoint& address() const { return address_; }

  void start(Handlers handlers) {
    context_.handlers = std::move(handlers);
    if (context_.handlers.answers_may_wait) {
      context_.trusted_threads.emplace(4);
      context_.other_threads.emplace(2);
    }
    accept();
    running_ = std::async(std::launch::async, [this] {
      const auto keep_running = asio::make_work_guard(io_);
      io_.run();
    });
  }

  bool stop(net::Duration limit) {
    asio::post(io_, [this] {
      socket_ = tcp::acceptor(io_);
      for (const auto& [connection, origin] : std::list(connections_)) {
        const Connection::State state = connection->state();
        if (state == Connection::State::reading || state == Connection::State::lingering)
          connection->close();
      }
      stop_if_done();
    });
    return !running_.valid() || running_.wait_for(limit) == std::future_status::ready;
  }

 private:
  /// How many connections each origin has.
  using Origins = std::map<net::Address, std::size_t>;

  struct Caller {
    std::shared_ptr<Connection> connection;
    Origins::iterator origin;
  };

  void listen(const tcp::endpoint& endpoint) {
    socket_ = tcp::acceptor(io_, endpoint.protocol());
    socket_.set_option(tcp::acceptor::reuse_address(true));
    if (endpoint.address().is_v6()) socket_.set_option(asio::ip::v6_only(false));
    socket_.bind(endpoint);
    socket_.listen();
  }

  void accept() {
    socket_.async_accept(accepted_from_, [this](std::error_code error, tcp::socket socket) {
      if (!socket_.is_open()) return;
      if (!error) {
        add(std::move(socket));
        return accept();
      }
      // The process is out of descriptors, and the caller waits in the system's queue.
      pause_.expires_after(std::chrono::milliseconds(100));
      pause_.async_wait([this](std::error_code /*cancelled*/) { accept(); });
    });
  }

  /// Closes a connection, if there is one that may be closed.
  bool make_space() {
    const Caller* chosen = nullptr;
    for (const Caller& caller : connections_) {
      const Connection& connection = *caller.connection;
      if (connection.is_trusted() || connection.state() == Connection::State::answering) continue;
      if (chosen == nullptr || caller.origin->second > chosen->origin->second) chosen = &caller;
    }
    if (chosen == nullptr) return false;
    std::shared_ptr(chosen->connection)->close();
    return true;
  }

  void add(tcp::socket socket) {
    if (connections_.size() >= context_.limits.connections && !make_space()) return;
    net::SocketAddress from{};
    std::memcpy(&from, accepted_from_.data(), accepted_from_.size());
    const net::Address peer = net::from_socket_address(from);
    const Origins::iterator origin = origins_.try_emplace(peer.origin()).first;
    ++origin->second;
    const auto place = connections_.insert(
        connections_.end(),
        {std::make_shared<Connection>(std::move(socket), peer, context_), origin});
    place->connection->start([this, place] {
      if (--place->origin->second == 0) origins_.erase(place->origin);
      connections_.erase(place);
      stop_if_done();
    });
  }

  void stop_if_done() {
    if (!socket_.is_open() && connections_.empty()) io_.stop();
  }

  asio::io_context io_{1};
  tcp::acceptor socket_{io_};
  asio::steady_timer pause_{io_};
  net::Endpoint address_;
  tcp::endpoint accepted_from_;
  Origins origins_;
  /// The oldest comes first.
  std::list<Caller> connections_;
  ConnectionContext context_;
  std::future<void> running_;
};

Server::Server(const net::Endpoint& endpoint, const Limits& limits)
    : acceptor_(std::make_unique<Acceptor>(endpoint, limits)) {}

Server::~Server() = default;

const net::Endpoint& Server::address() const { return acceptor_->address(); }

void Server::start(Handlers handlers) { acceptor_->start(std::move(handlers)); }

bool Server::stop(net::Duration limit) { return acceptor_->stop(limit); }

}  // namespace sametick::http
