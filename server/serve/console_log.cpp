#include "server/serve/console_log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>

#include "sim/text/message.hpp"
#include "sim/text/utf8.hpp"

namespace sametick::server {

LogLevel parse_log_level(std::string_view text) {
  if (text == "debug") return LogLevel::debug;
  if (text == "info") return LogLevel::info;
  if (text == "warning" || text == "warn") return LogLevel::warning;
  if (text == "error") return LogLevel::error;
  fail("the log level must be debug, info, warning or error, not ", quote(text));
}

Log console_log(LogLevel least) {
  const auto logger =
      std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %-7l %v");
  logger->set_level(spdlog::level::debug);
  return [logger, least](LogLevel level, const std::string& line) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                spdlog::level::err};
    if (level < least) return;
    const std::string safe = printable(line);
    logger->log(levels.at(static_cast<std::size_t>(level)), spdlog::string_view_t(safe));
  };
}

}  // namespace sametick::server
