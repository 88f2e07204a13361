#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/descriptor.hpp"
#include "protocol/transport/address.hpp"

namespace sametick::http {

/// The headers that came with a message, by their names in lower case. The values of a name that
/// came several times are joined with commas, as RFC 9110 allows in section 5.3.
struct ReceivedHeaders {
  std::optional<std::string_view> find(std::string_view name) const;
  /// The items between a header's commas, trimmed, and without the empty ones.
  std::vector<std::string_view> list(std::string_view name) const;

  std::map<std::string, std::string, std::less<>> values;
};

/// Names and values to send.
using Headers = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string method;
  /// The path without the query. A server gets it decoded, and a client must give it encoded.
  std::string path;
  /// JSON, or empty.
  std::string body;
  /// The token of an `Authorization: Bearer` header.
  std::string token;

  // Only a server has these.
  ReceivedHeaders headers;
  net::Address peer;
  /// Whether it is a GET of HTTP/1.1 that asks to go on in another protocol.
  bool wants_upgrade = false;
};

struct Reply {
  int status = 200;
  std::string body;
  std::string type = "application/json";
  /// A server sends this file, as long as it is now, in place of the body.
  std::filesystem::path file;
  /// A server sends these bytes after the body without copying them, so they must outlive it.
  std::string_view shared_body;
  Headers headers;
  /// With status 101, a server hands over the socket to this once the reply has been written.
  std::function<void(Descriptor socket)> take_over;

  bool ok() const { return status >= 200 && status < 300; }
};

}  // namespace sametick::http
