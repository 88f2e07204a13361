#pragma once

#include "server/admin/ban_list.hpp"
#include "server/admin/metrics.hpp"
#include "server/http/message.hpp"
#include "server/scheduler/scheduler_proxy.hpp"
#include "server/storage/disk_writer.hpp"

namespace sametick::server {

/// What the routes work on. All of it may be used from any thread.
struct ApiContext {
  const config::Configuration& configuration;
  SchedulerProxy& proxy;
  DiskWriter& disk;
  players::PlayerStore& store;
  BanList& bans;
  Log log;
  std::function<OutputMetrics()> output_metrics;
};

/// Everything that a server answers over HTTP. docs/admin-api.md lists the routes.
class Api {
 public:
  Api(ApiContext context, std::string token)
      : context_(std::move(context)), token_(std::move(token)) {}

  /// An import may be as large as a player's data.
  static constexpr std::size_t max_import_bytes = std::size_t{16} << 20;
  /// For a request that has passed the guard.
  static std::size_t body_limit(const http::Request& request);

  bool has_token(const http::Request& request) const;
  /// Refuses a request that needs the token and lacks it.
  std::optional<http::Reply> guard(const http::Request& request) const;
  http::Reply answer(const http::Request& request) const;

 private:
  http::Reply route(const http::Request& request) const;

  ApiContext context_;
  std::string token_;
};

}  // namespace sametick::server
