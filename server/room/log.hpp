#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "protocol/transport/rate_limiter.hpp"

namespace sametick::server {

enum class LogLevel : std::uint8_t { debug, info, warning, error };

/// Whom a line is about. The id may be empty.
struct LoggedPlayer {
  std::string_view name;
  std::string_view id;
};

struct LogEntry {
  LogLevel level{};
  /// Empty for a line about the whole server.
  std::string_view room;
  LoggedPlayer player;
  std::string_view text;

  /// The text, behind its room if it has one.
  std::string line() const {
    return (room.empty() ? "" : "room " + std::string(room) + ": ") + std::string(text);
  }
};

/// Takes lines that are safe to print.
class Log {
 public:
  explicit Log(std::function<void(const LogEntry& entry)> sink) : sink_(std::move(sink)) {}
  /// For a sink that wants only the line.
  template <std::invocable<LogLevel, const std::string&> Sink>
  Log(Sink sink) : sink_([sink](const LogEntry& entry) { sink(entry.level, entry.line()); }) {}

  Log in_room(std::string room) const {
    Log log = *this;
    log.room_ = std::move(room);
    return log;
  }

  void operator()(LogLevel level, std::string_view text, LoggedPlayer player = {}) const {
    sink_({level, room_, player, text});
  }

 private:
  std::function<void(const LogEntry& entry)> sink_;
  std::string room_;
};

inline void log_nothing(LogLevel /*level*/, const std::string& /*line*/) {}

/// For lines that a script or a stranger can cause: past a rate they are only counted.
class ThrottledLog {
 public:
  ThrottledLog(Log log, net::Rate rate) : log_(std::move(log)), bucket_(rate) {}

  void write(net::Time now, LogLevel level, const std::string& line, LoggedPlayer player = {}) {
    if (!bucket_.take(now)) {
      ++skipped_;
      return;
    }
    log_(level, skipped_ == 0 ? line : line + " (after " + std::to_string(skipped_) + " not shown)",
         player);
    skipped_ = 0;
  }

 private:
  Log log_;
  net::TokenBucket bucket_;
  std::uint64_t skipped_ = 0;
};

}  // namespace sametick::server
