#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "protocol/transport/rate_limiter.hpp"

namespace sametick::server {

enum class LogLevel : std::uint8_t { debug, info, warning, error };

/// Takes one line that is safe to print.
using Log = std::function<void(LogLevel level, const std::string& line)>;

inline void log_nothing(LogLevel /*level*/, const std::string& /*line*/) {}

/// For lines that a script or a stranger can cause: past a rate they are only counted.
class ThrottledLog {
 public:
  ThrottledLog(Log log, net::Rate rate) : log_(std::move(log)), bucket_(rate) {}

  void write(net::Time now, LogLevel level, const std::string& line) {
    if (!bucket_.take(now)) {
      ++skipped_;
      return;
    }
    log_(level,
         skipped_ == 0 ? line : line + " (after " + std::to_string(skipped_) + " not shown)");
    skipped_ = 0;
  }

 private:
  Log log_;
  net::TokenBucket bucket_;
  std::uint64_t skipped_ = 0;
};

}  // namespace sametick::server
