#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "server/http/message.hpp"

namespace sametick::http {

/// Reads one HTTP/1 message from bytes that come in any pieces. What follows it is passed over.
class Parser {
 public:
  /// For the first line and all the headers together.
  static constexpr std::size_t max_head_bytes = 16 * 1024;

  enum class Type : std::uint8_t { request, reply };
  enum class State : std::uint8_t { in_head, in_body, complete, head_too_long, malformed };

  struct Head {
    std::string method;
    /// The path of a request, still encoded and without its query.
    std::string path;
    int status = 0;
    std::uint64_t content_length = 0;
    ReceivedHeaders headers;
    /// As in Request.
    bool wants_upgrade = false;
  };

  explicit Parser(Type type);
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  /// No bytes mean that the stream has ended.
  State read(std::string_view bytes);
  /// It is null until the whole head has been read.
  const Head* head() const;
  /// What has come of the body since the last call, without any chunk's framing.
  std::string take_body();

 private:
  struct Progress;
  std::unique_ptr<Progress> progress_;
};

/// As in "Not Found".
std::string_view reason_phrase(int status);

}  // namespace sametick::http
