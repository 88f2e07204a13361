#include "server/http/request_reader.hpp"

#include <charconv>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"

namespace sametick::http {
namespace {

/// A percent sign that two hexadecimal digits do not follow stands for itself.
std::string decode_path(std::string_view path) {
  std::string decoded;
  while (!path.empty()) {
    std::uint8_t byte = 0;
    const std::string_view digits = path.substr(1, 2);
    const bool is_escape =
        path[0] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    decoded += is_escape ? static_cast<char>(byte) : path[0];
    path.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

std::string bearer_token(const Parser::Head& head) {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view header = head.headers.find("authorization").value_or("");
  if (ascii_lower_case(header.substr(0, scheme.size())) != scheme) return {};
  return std::string(header.substr(scheme.size()));
}

}  // namespace

Reply error_reply(int status, std::string_view message) {
  return {status, join_text(R"({"error":")", message, R"("})")};
}

std::optional<Reply> RequestReader::read(std::string_view bytes) {
  const Parser::State state = parser_.read(bytes);
  if (const Parser::Head* head = parser_.head(); head != nullptr && !is_admitted_) {
    if (std::optional<Reply> refusal = admit(*head)) return refusal;
    is_admitted_ = true;
  }
  if (state == Parser::State::head_too_long)
    return error_reply(431,
                       join_text("the headers have at most ", Parser::max_head_bytes, " bytes"));
  if (state == Parser::State::malformed) return error_reply(400, "this request cannot be served");
  request_.body += parser_.take_body();
  is_complete_ = state == Parser::State::complete;
  return std::nullopt;
}

std::optional<Reply> RequestReader::admit(const Parser::Head& head) {
  if (head.headers.find("transfer-encoding"))
    return error_reply(411, "a body needs a Content-Length");
  if (head.headers.find("content-encoding")) return error_reply(415, "a body cannot be compressed");
  request_ = {.method = wants_only_head() ? "GET" : head.method,
              .path = decode_path(head.path),
              .token = bearer_token(head),
              .headers = head.headers,
              .peer = peer_,
              .wants_upgrade = head.wants_upgrade};
  if (std::optional<Reply> refusal = guard_(request_)) return refusal;
  const std::size_t limit = body_limit_ ? body_limit_(request_) : max_body_bytes;
  if (head.content_length > limit)
    return error_reply(413, join_text("a body has at most ", limit, " bytes"));
  return std::nullopt;
}

bool RequestReader::wants_only_head() const {
  return parser_.head() != nullptr && parser_.head()->method == "HEAD";
}

bool RequestReader::expects_continue() const {
  return parser_.head() != nullptr &&
         ascii_lower_case(parser_.head()->headers.find("expect").value_or("")) == "100-continue";
}

}  // namespace sametick::http
