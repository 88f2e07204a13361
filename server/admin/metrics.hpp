#pragma once

#include "server/players/player_store.hpp"
#include "server/scheduler/room_scheduler.hpp"
#include "server/websocket/metrics.hpp"

namespace sametick::server {

/// How the disk, the sockets, the log and the store keep up with what the server puts out.
struct OutputMetrics {
  net::Duration recorder_lag{};
  std::uint64_t failed_sends = 0;
  std::uint64_t dropped_log_lines = 0;
  players::StoreMetrics store;
  websocket::Metrics websockets;
};

/// The metrics in Prometheus's text format. docs/hosting.md lists them.
std::string metrics_text(const Overview& overview, const OutputMetrics& output);

}  // namespace sametick::server
