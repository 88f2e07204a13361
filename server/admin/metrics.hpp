#pragma once

#include "server/hall/hall.hpp"

namespace sametick::server {

/// In Prometheus's text format. docs/hosting.md lists them.
std::string metrics_text(const Overview& overview, net::Duration recorder_lag);

}  // namespace sametick::server
