#include "server/http/client.hpp"

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/write.hpp>
#include <fmt/format.h>

#include <array>

#include "base/text/message.hpp"
#include "server/http/parser.hpp"

namespace sametick::http {
namespace {

constexpr net::Duration connect_limit = std::chrono::seconds(3);

/// A connection whose calls wait, each for a limited time.
class BlockingStream {
 public:
  explicit BlockingStream(net::Duration limit) : limit_(limit) {}

  bool connect(const net::Endpoint& server) {
    using Resolver = asio::ip::tcp::resolver;
    const auto addresses = Resolver(io_).resolve(server.host, std::to_string(server.port),
                                                 Resolver::numeric_service, error_);
    asio::async_connect(socket_, addresses,
                        [this](std::error_code error, const asio::ip::tcp::endpoint& /*chosen*/) {
                          error_ = error;
                        });
    wait(std::min(limit_, connect_limit));
    return !error_;
  }

  /// A failure shows in the next read, unless the server has answered early.
  void write(const std::string& bytes) {
    asio::async_write(socket_, asio::buffer(bytes), [](std::error_code, std::size_t) {});
    wait(limit_);
  }

  /// Gives no bytes at the stream's end, and nothing on a failure.
  std::optional<std::string_view> read() {
    std::size_t count = 0;
    socket_.async_read_some(asio::buffer(input_), [&](std::error_code error, std::size_t bytes) {
      error_ = error;
      count = bytes;
    });
    wait(limit_);
    if (error_ && error_ != asio::error::eof) return std::nullopt;
    return std::string_view(input_.data(), count);
  }

 private:
  void wait(net::Duration limit) {
    io_.restart();
    io_.run_for(limit);
    if (io_.stopped()) return;
    socket_.close();
    io_.run();
  }

  net::Duration limit_;
  asio::io_context io_{1};
  asio::ip::tcp::socket socket_{io_};
  std::error_code error_;
  std::array<char, 16 * 1024> input_{};
};

std::string request_text(const net::Endpoint& server, const Request& request) {
  std::string text = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n",
                                 request.method, request.path, server.text());
  if (!request.token.empty()) text += "Authorization: Bearer " + request.token + "\r\n";
  if (!request.body.empty()) text += "Content-Type: application/json\r\n";
  return fmt::format("{}Content-Length: {}\r\n\r\n{}", text, request.body.size(), request.body);
}

}  // namespace

Reply send(const net::Endpoint& server, const Request& request, net::Duration limit,
           const std::function<void(std::string_view piece)>& receive) {
  BlockingStream stream(limit);
  if (!stream.connect(server))
    throw std::runtime_error(join_text("nothing listens for HTTP at ", server.text()));
  stream.write(request_text(server, request));

  Parser parser(Parser::Type::reply);
  Reply reply;
  while (const std::optional<std::string_view> bytes = stream.read()) {
    const Parser::State state = parser.read(*bytes);
    if (state == Parser::State::in_head) continue;
    if (state != Parser::State::in_body && state != Parser::State::complete) break;
    reply.status = parser.head()->status;
    reply.type = parser.head()->headers.find("content-type").value_or("");
    if (receive && reply.ok()) {
      receive(parser.take_body());
    } else {
      reply.body += parser.take_body();
    }
    if (state == Parser::State::complete) return reply;
  }
  throw std::runtime_error(join_text("no whole answer came from ", server.text()));
}

std::string encode_segment(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x80 && (std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.')) {
      encoded += letter;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

net::Endpoint reachable(net::Endpoint endpoint) {
  if (endpoint.host.empty() || endpoint.host == "0.0.0.0") endpoint.host = "127.0.0.1";
  if (endpoint.host == "::") endpoint.host = "::1";
  return endpoint;
}

}  // namespace sametick::http
