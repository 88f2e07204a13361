#pragma once

#include <functional>

#include "server/http/message.hpp"
#include "server/http/parser.hpp"

namespace sametick::http {

inline constexpr std::size_t max_body_bytes = 64 * 1024;

/// Sees a request before its body is read, and may refuse it.
using Guard = std::function<std::optional<Reply>(const Request& request)>;

/// Gives the most bytes that the body of a request may have, once the guard has let it pass.
using BodyLimit = std::function<std::size_t(const Request& request)>;

/// Turns the bytes of a connection into a request within the limits, or into a refusal.
class RequestReader {
 public:
  /// The guard must outlive this. Without a limit of its own, a body has `max_body_bytes`.
  explicit RequestReader(const Guard& guard, BodyLimit body_limit = {},
                         const net::Address& peer = {})
      : guard_(guard), body_limit_(std::move(body_limit)), peer_(peer) {}

  /// Call it, with at least one byte, until it refuses or the request is complete.
  std::optional<Reply> read(std::string_view bytes);

  /// Whether the head has passed the guard. All of the request but its body is known by then.
  bool is_admitted() const { return is_admitted_; }
  bool is_complete() const { return is_complete_; }
  const Request& request() const { return request_; }
  /// A HEAD request is given as a GET.
  bool wants_only_head() const;
  /// Whether the caller sends its body only after `100 Continue`.
  bool expects_continue() const;

 private:
  std::optional<Reply> admit(const Parser::Head& head);

  const Guard& guard_;
  BodyLimit body_limit_;
  net::Address peer_;
  Parser parser_{Parser::Type::request};
  Request request_;
  bool is_admitted_ = false;
  bool is_complete_ = false;
};

/// The message must need no escaping in JSON.
Reply error_reply(int status, std::string_view message);

}  // namespace sametick::http
