#include "server/http/connection.hpp"

#include <asio/post.hpp>
#include <asio/write.hpp>
#include <fmt/format.h>
#include <netinet/tcp.h>

#include <utility>

namespace sametick::http {
namespace {

constexpr std::size_t file_piece_bytes = 64 * 1024;
constexpr net::Duration linger_time = std::chrono::seconds(2);
/// Without a limit, the system would hold megabytes for each caller that does not read.
constexpr int max_unsent_bytes = 32 * 1024;

std::string reply_head(const Reply& reply, std::size_t body_bytes, const Headers& common) {
  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\nConnection: {}\r\n", reply.status, reason_phrase(reply.status),
                  reply.status == 101   ? "Upgrade"
                  : reply.status == 426 ? "Upgrade, close"
                                        : "close");
  if (reply.status != 101 && reply.status != 304)
    head += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", reply.type, body_bytes);
  if (reply.status == 401) head += "WWW-Authenticate: Bearer\r\n";
  for (const Headers* headers : {&reply.headers, &common}) {
    for (const auto& [name, value] : *headers) head += fmt::format("{}: {}\r\n", name, value);
  }
  return head + "\r\n";
}

}  // namespace

Connection::Connection(asio::ip::tcp::socket socket, const net::Address& peer,
                       ConnectionContext& context)
    : socket_(std::move(socket)),
      executor_(socket_.get_executor()),
      timer_(executor_),
      context_(context),
      reader_(context.handlers.guard, context.handlers.body_limit, peer) {}

void Connection::start(std::function<void()> on_closed) {
  on_closed_ = std::move(on_closed);
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes,
             sizeof max_unsent_bytes);
  set_timeout(context_.limits.request_time);
  read();
}

void Connection::close() {
  const State before = std::exchange(state_, State::closed);
  if (before == State::closed) return;
  std::error_code ignored;
  // The system would otherwise go on trying to deliver a reply that has been given up.
  if (before == State::writing) socket_.set_option(asio::socket_base::linger(true, 0), ignored);
  socket_.close(ignored);
  timer_.cancel();
  std::exchange(on_closed_, {})();
}

void Connection::set_timeout(net::Duration limit) {
  timer_.expires_after(limit);
  timer_.async_wait([self = shared_from_this()](std::error_code error) {
    // A wait that had ended before the timer was set again reports no error.
    if (!error && self->timer_.expiry() <= std::chrono::steady_clock::now()) self->on_timeout();
  });
}

void Connection::on_timeout() {
  if (state_ == State::answering) return;
  if (state_ != State::reading) return close();
  put_reply(error_reply(408, "the request took too long to send"));
  write();
}

// ---- The request

void Connection::read() {
  socket_.async_read_some(asio::buffer(input_), [self = shared_from_this(), state = state_](
                                                    std::error_code error, std::size_t count) {
    if (self->state_ != state) return;
    if (error) return self->close();
    if (state == State::lingering) return self->read();
    self->on_bytes({self->input_.data(), count});
  });
}

void Connection::on_bytes(std::string_view bytes) {
  const bool was_admitted = reader_.is_admitted();
  if (std::optional<Reply> refusal = reader_.read(bytes)) {
    put_reply(std::move(*refusal));
    return write();
  }
  const bool has_new_head = !was_admitted && reader_.is_admitted();
  if (has_new_head && context_.handlers.trusts)
    is_trusted_ = context_.handlers.trusts(reader_.request());
  if (reader_.is_complete()) return prepare_output(&Connection::answer);
  if (has_new_head && reader_.expects_continue()) {
    // These are the socket's first bytes, so they fit at once and before any reply.
    constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    socket_.async_send(asio::buffer(go_on), [](std::error_code, std::size_t) {});
  }
  read();
}

// ---- The reply

void Connection::prepare_output(Step work) {
  state_ = State::answering;
  if (!context_.handlers.answers_may_wait) {
    (this->*work)();
    return write();
  }
  asio::post(is_trusted_ ? *context_.trusted_threads : *context_.other_threads,
             [self = shared_from_this(), work]() mutable {
               ((*self).*work)();
               const asio::any_io_executor executor = self->executor_;
               asio::post(executor, [back = std::move(self)] { back->write(); });
             });
}

void Connection::answer() { put_reply(context_.handlers.answer(reader_.request())); }

void Connection::put_reply(Reply reply) {
  if (!reply.file.empty()) {
    file_.open(reply.file, std::ios::binary | std::ios::ate);
    if (file_) {
      file_bytes_left_ = static_cast<std::size_t>(file_.tellg());
      file_.seekg(0);
    } else {
      reply = error_reply(404, "this request cannot be served");
    }
  }
  output_ = reply_head(reply, reply.body.size() + reply.shared_body.size() + file_bytes_left_,
                       context_.handlers.headers);
  take_over_ = std::move(reply.take_over);
  if (reader_.wants_only_head()) {
    file_bytes_left_ = 0;
  } else {
    output_ += reply.body;
    shared_output_ = reply.shared_body;
  }
}

void Connection::put_file_piece() {
  output_.resize(std::min(file_bytes_left_, file_piece_bytes));
  file_.read(output_.data(), static_cast<std::streamsize>(output_.size()));
  output_.resize(static_cast<std::size_t>(file_.gcount()));
  // A file that has shrunk ends the reply early, which its stated length lets the caller notice.
  file_bytes_left_ = file_ ? file_bytes_left_ - output_.size() : 0;
}

void Connection::write() {
  if (state_ == State::closed) return;
  state_ = State::writing;
  set_timeout(context_.limits.write_time);
  const std::array<asio::const_buffer, 2> pieces{asio::buffer(output_),
                                                 asio::buffer(std::exchange(shared_output_, {}))};
  asio::async_write(socket_, pieces,
                    [self = shared_from_this()](std::error_code error, std::size_t /*count*/) {
                      if (error || self->state_ == State::closed) return self->close();
                      self->on_written();
                    });
}

void Connection::on_written() {
  if (file_bytes_left_ > 0) return prepare_output(&Connection::put_file_piece);
  if (!take_over_) return linger();
  std::error_code error;
  if (Descriptor released(socket_.release(error)); !error) take_over_(std::move(released));
  close();
}

// To close with input unread resets the connection, and the caller might lose the reply (RFC 9112,
// section 9.6).
void Connection::linger() {
  state_ = State::lingering;
  if (reader_.is_complete()) return close();
  std::error_code ignored;
  socket_.shutdown(asio::socket_base::shutdown_send, ignored);
  set_timeout(linger_time);
  read();
}

}  // namespace sametick::http
