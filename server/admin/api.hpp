#pragma once

#include "server/hall/ban_list.hpp"
#include "server/hall/remote.hpp"
#include "server/http/message.hpp"

namespace sametick::server {

/// What the routes work on. All of it may be used from any thread.
struct Operated {
  const config::Configuration& configuration;
  Remote& remote;
  DiskWriter& disk;
  BanList& bans;
  Log log;
};

/// Everything that a server answers over HTTP. docs/admin-api.md lists the routes.
class Api {
 public:
  Api(Operated operated, std::string token)
      : operated_(std::move(operated)), token_(std::move(token)) {}

  /// Refuses a request that needs the token and lacks it.
  std::optional<http::Reply> guard(const http::Request& request) const;
  http::Reply answer(const http::Request& request) const;

 private:
  http::Reply route(const http::Request& request) const;

  Operated operated_;
  std::string token_;
};

}  // namespace sametick::server
