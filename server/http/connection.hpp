#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>

#include <array>
#include <fstream>

#include "server/http/server.hpp"

namespace sametick::http {

/// What the connections of one server share.
struct ConnectionContext {
  Limits limits;
  Handlers handlers;
  /// A trusted caller's request may wait long for a room or a disk. Others are answered meanwhile.
  std::optional<asio::thread_pool> trusted_threads;
  std::optional<asio::thread_pool> other_threads;
};

/// One request to a server and its reply. It is used on the thread of its socket's context.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  enum class State : std::uint8_t { reading, answering, writing, lingering, closed };

  Connection(asio::ip::tcp::socket socket, const net::Address& peer, ConnectionContext& context);

  /// `on_closed` is called once.
  void start(std::function<void()> on_closed);
  void close();

  State state() const { return state_; }
  bool is_trusted() const { return is_trusted_; }

 private:
  using Step = void (Connection::*)();

  void read();
  void on_bytes(std::string_view bytes);
  void on_timeout();
  void set_timeout(net::Duration limit);
  /// Runs `work` and then writes. On a pool's thread, it has the output and the file to itself.
  void prepare_output(Step work);
  void answer();
  void put_reply(Reply reply);
  void put_file_piece();
  void write();
  void on_written();
  void linger();

  asio::ip::tcp::socket socket_;
  asio::any_io_executor executor_;
  asio::steady_timer timer_;
  ConnectionContext& context_;
  std::function<void()> on_closed_;
  State state_ = State::reading;
  bool is_trusted_ = false;
  RequestReader reader_;
  std::array<char, 4096> input_{};
  std::string output_;
  std::string_view shared_output_;
  std::function<void(Descriptor socket)> take_over_;
  std::ifstream file_;
  std::size_t file_bytes_left_ = 0;
};

}  // namespace sametick::http
