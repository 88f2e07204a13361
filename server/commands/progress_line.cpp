#include "server/commands/progress_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace sametick {
namespace {

constexpr std::chrono::milliseconds first_progress_after{1000};
constexpr std::chrono::milliseconds redraw_every{100};
constexpr std::chrono::milliseconds log_progress_every{5000};
constexpr const char* wipe_line = "\r\x1b[K";

}  // namespace

StatusLine::StatusLine()
    : in_terminal_(isatty(STDERR_FILENO) != 0),
      due_(std::chrono::steady_clock::now() + first_progress_after) {}

StatusLine::~StatusLine() {
  if (shown_ && in_terminal_) std::fputs(wipe_line, stderr);
}

void StatusLine::show(const std::string& text) {
  due_ = std::chrono::steady_clock::now() + (in_terminal_ ? redraw_every : log_progress_every);
  shown_ = true;
  std::fputs((in_terminal_ ? wipe_line + text : text + '\n').c_str(), stderr);
}

void StatusLine::print_above(const std::string& text) const {
  std::fputs(((shown_ && in_terminal_ ? wipe_line : "") + text + '\n').c_str(), stderr);
}

void ProgressLine::show(Tick reached) {
  if (!status_.is_due()) return;
  const std::int64_t percent = std::clamp<std::int64_t>(
      (reached - first_) * 100 / std::max<std::int64_t>(1, last_ - first_), 0, 100);
  status_.show(fmt::format("{}: tick {} of {}, {}%", doing_, reached.count, last_.count, percent));
}

}  // namespace sametick
