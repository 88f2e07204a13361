#include "server/http/parser.hpp"

#include <http_parser.h>

#include <utility>

#include "base/text/ascii.hpp"

namespace sametick::http {

/// The library hands over each part of a message in as many pieces as it came in.
struct Parser::Progress {
  static Progress& of(const http_parser* parser) { return *static_cast<Progress*>(parser->data); }

  template <std::string Progress::* Part>
  static int append(http_parser* parser, const char* bytes, std::size_t count) {
    (of(parser).*Part).append(bytes, count);
    return 0;
  }

  static int on_name(http_parser* parser, const char* bytes, std::size_t count) {
    of(parser).end_header();
    return append<&Progress::name>(parser, bytes, count);
  }

  static int on_value(http_parser* parser, const char* bytes, std::size_t count) {
    of(parser).has_value = true;
    return append<&Progress::value>(parser, bytes, count);
  }

  static int on_head(http_parser* parser) { return of(parser).end_head() ? 0 : -1; }

  static int on_end(http_parser* parser) {
    of(parser).state = State::complete;
    http_parser_pause(parser, 1);
    return 0;
  }

  void end_header() {
    if (!std::exchange(has_value, false)) return;
    value.erase(value.find_last_not_of(" \t") + 1);
    if (!has_head) {
      const auto [header, is_new] = head.headers.values.try_emplace(ascii_lower_case(name), value);
      if (!is_new) header->second += ", " + value;
    }
    name.clear();
    value.clear();
  }

  bool end_head() {
    end_header();
    if (parser.type == HTTP_REQUEST) {
      http_parser_url url{};
      if (http_parser_parse_url(target.data(), target.size(), 0, &url) != 0) return false;
      head.path = target.substr(url.field_data[UF_PATH].off, url.field_data[UF_PATH].len);
      head.method = http_method_str(static_cast<http_method>(parser.method));
      head.wants_upgrade = parser.upgrade != 0 && parser.method == HTTP_GET &&
                           parser.http_major == 1 && parser.http_minor >= 1;
    }
    head.status = static_cast<int>(parser.status_code);
    if ((parser.flags & F_CONTENTLENGTH) != 0) head.content_length = parser.content_length;
    has_head = true;
    state = State::in_body;
    return true;
  }

  void execute(std::string_view bytes) {
    static constexpr http_parser_settings settings{.on_url = append<&Progress::target>,
                                                   .on_header_field = on_name,
                                                   .on_header_value = on_value,
                                                   .on_headers_complete = on_head,
                                                   .on_body = append<&Progress::body>,
                                                   .on_message_complete = on_end};
    http_parser_execute(&parser, &settings, bytes.data(), bytes.size());
    if (state != State::complete && (parser.http_errno != HPE_OK || bytes.empty()))
      state = State::malformed;
  }

  http_parser parser{};
  State state = State::in_head;
  std::size_t head_bytes_left = max_head_bytes;
  Head head;
  bool has_head = false;
  std::string target;
  std::string name;
  std::string value;
  bool has_value = false;
  std::string body;
};

Parser::Parser(Type type) : progress_(std::make_unique<Progress>()) {
  http_parser_init(&progress_->parser, type == Type::request ? HTTP_REQUEST : HTTP_RESPONSE);
  progress_->parser.data = progress_.get();
}

Parser::~Parser() = default;

Parser::State Parser::read(std::string_view bytes) {
  Progress& progress = *progress_;
  // The library's own limit on a head is one for the whole process.
  if (progress.state == State::in_head) {
    const std::string_view first = bytes.substr(0, progress.head_bytes_left);
    progress.execute(first);
    progress.head_bytes_left -= first.size();
    if (progress.state == State::in_head && progress.head_bytes_left == 0)
      progress.state = State::head_too_long;
    bytes.remove_prefix(first.size());
    if (bytes.empty()) return progress.state;
  }
  if (progress.state == State::in_body) progress.execute(bytes);
  return progress.state;
}

const Parser::Head* Parser::head() const {
  return progress_->has_head ? &progress_->head : nullptr;
}

std::string Parser::take_body() { return std::exchange(progress_->body, {}); }

std::string_view reason_phrase(int status) {
  return http_status_str(static_cast<http_status>(status));
}

}  // namespace sametick::http
