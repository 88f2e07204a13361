#include "client_cli/terminal/terminal.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "base/files/descriptor.hpp"

namespace sametick::terminal {
namespace {

using namespace std::chrono_literals;
using client::Driver;
using Type = InputEvent::Type;

constexpr client::Duration frame_interval = client::Duration(1s) / 60;
constexpr client::Duration escape_wait = 40ms;
/// If the end of a paste is lost, the keys work again after this much silence.
constexpr client::Duration paste_wait = 3s;
/// SSH and tmux take in seconds of output before they push back, so the terminal is asked to
/// confirm each frame. Frames are skipped while it is this much later than at its best.
constexpr client::Duration max_lateness = 100ms;
constexpr client::Duration confirmation_limit = 3s;
constexpr int farewell_ms = 500;
constexpr int max_side = 1000;

// No wrapping at the margin, reports of the focus, the mouse in its SGR form, and bracketed paste.
constexpr std::string_view modes_on = "\x1b[?7l\x1b[?1004h\x1b[?1006h\x1b[?2004h";
constexpr std::string_view modes_off =
    "\x1b[?2004l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?7h\x1b[?2026l\x1b[0m";
constexpr std::string_view ask_keyboard = "\x1b[?u";
constexpr std::string_view push_keyboard = "\x1b[>0u";
constexpr std::string_view pop_keyboard = "\x1b[<u";
constexpr std::string_view ask_status = "\x1b[5n";
constexpr std::string_view ask_attributes = "\x1b[c";

display::Size window_size() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
    return {80, 24};
  return {std::min<int>(size.ws_col, max_side), std::min<int>(size.ws_row, max_side)};
}

/// Unset when the terminal has gone.
std::optional<std::string> read_available() {
  if (!wait_readable(STDIN_FILENO, 0)) return "";
  std::array<char, 4096> buffer;
  const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count > 0) return std::string(buffer.data(), static_cast<std::size_t>(count));
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return "";
  return std::nullopt;
}

}  // namespace

Terminal::Terminal(Driver& driver, Capabilities capabilities)
    : driver_(driver),
      capabilities_(std::move(capabilities)),
      out_(STDOUT_FILENO),
      painter_(capabilities_.colors) {
  signals_ =
      driver.on_signals({SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH}, [&](int signal) {
        if (signal == SIGTSTP) {
          suspend(false);
        } else if (signal == SIGCONT || signal == SIGWINCH) {
          if (signal == SIGCONT) raw_mode_->renew();
          painter_.forget();
        } else {
          interrupt();
        }
      });
  enter();
}

void Terminal::enter() {
  raw_mode_.emplace(std::string(pop_keyboard).append(modes_off) + capabilities_.leave_screen);
  has_releases_ = false;
  painter_.forget();
  out_.send(capabilities_.enter_screen);
  out_.send(std::string(modes_on).append(ask_keyboard).append(ask_status));
  unconfirmed_.assign(1, Driver::now());
  send_input_modes();
}

void Terminal::leave() {
  if (has_releases_) out_.send(pop_keyboard);
  out_.send(std::string(modes_off) + capabilities_.leave_screen);
  // Releases and answers may be on their way, and must not reach the shell. They all come before
  // the answer to this.
  out_.send(ask_attributes);
  out_.drain(4 * farewell_ms);
  bool answered = false;
  for (const client::Time limit = Driver::now() + 4 * farewell_ms * 1ms;
       !answered && Driver::now() < limit && wait_readable(STDIN_FILENO, farewell_ms);) {
    const std::optional<std::string> bytes = read_available();
    if (!bytes) break;
    for (const InputEvent& report : decoder_.feed(*bytes))
      answered = answered || report.type == Type::attributes;
  }
  raw_mode_.reset();
}

void Terminal::suspend(bool whole_job) {
  if (on_key_) on_key_({Type::focus_lost});
  leave();
  stop_until_continued(whole_job);
  enter();
}

void Terminal::interrupt() {
  interrupted_ = true;
  driver_.stop();
}

void Terminal::send_input_modes() {
  out_.send(playing_ ? "\x1b[?1003h" : "\x1b[?1003l");
  // Every key as an escape, with its releases and its shifted form.
  if (has_releases_) out_.send(playing_ ? "\x1b[=15u" : "\x1b[=0u");
}

void Terminal::set_playing(bool playing) {
  if (std::exchange(playing_, playing) != playing) send_input_modes();
}

void Terminal::read_keys() {
  const std::optional<std::string> bytes = read_available();
  last_read_ = Driver::now();
  if (!bytes) return interrupt();
  std::vector<InputEvent> events = decoder_.feed(*bytes);
  if (!playing_) join_pasted_lines(events);
  dispatch(events);
}

void Terminal::dispatch(const std::vector<InputEvent>& reports) {
  for (const InputEvent& report : reports) {
    if (report.type == Type::has_releases) {
      if (!std::exchange(has_releases_, true)) out_.send(push_keyboard);
      send_input_modes();
    } else if (report.type == Type::status) {
      if (unconfirmed_.empty()) continue;
      const client::Duration wait = last_read_ - unconfirmed_.front();
      round_trip_ = std::min(wait, round_trip_.value_or(wait));
      unconfirmed_.pop_front();
    } else if (report.type == Type::press && report.key == "ctrl+c") {
      return interrupt();
    } else if (report.type == Type::press && report.key == "ctrl+z") {
      return suspend(true);
    } else if (report.type == Type::press && report.key == "ctrl+l") {
      painter_.forget();
    } else if (report.type != Type::attributes) {
      on_key_(report);
    }
  }
}

bool Terminal::is_behind(client::Time now) {
  out_.flush();
  if (!out_.caught_up()) return true;
  if (!round_trip_ || unconfirmed_.empty()) return false;
  const client::Duration lateness = now - unconfirmed_.front() - *round_trip_;
  // An answer may have been lost.
  if (lateness > confirmation_limit) unconfirmed_.clear();
  return lateness > max_lateness;
}

void Terminal::frame(const std::function<void(display::Canvas*)>& on_frame) {
  const client::Time now = Driver::now();
  const client::Duration patience = decoder_.is_in_paste() ? paste_wait : escape_wait;
  if (decoder_.is_waiting() && now - last_read_ > patience && !wait_readable(STDIN_FILENO, 0)) {
    dispatch(decoder_.give_up());
  }
  if (out_.error() != 0) return interrupt();
  if (is_behind(now)) return on_frame(nullptr);
  display::Canvas canvas(window_size(), !capabilities_.unicode);
  on_frame(&canvas);
  std::string bytes = painter_.paint(canvas);
  if (bytes.empty()) return;
  // A terminal that knows this mode shows the frame all at once.
  bytes = "\x1b[?2026h" + bytes + "\x1b[?2026l";
  if (round_trip_) {
    bytes += ask_status;
    unconfirmed_.push_back(now);
  }
  out_.send(bytes);
}

void Terminal::run(const std::function<void(const InputEvent&)>& on_key,
                   const std::function<void(display::Canvas*)>& on_frame) {
  if (interrupted_) return;
  on_key_ = on_key;
  const auto keys = driver_.on_readable(STDIN_FILENO, [this] { read_keys(); });
  const auto frames = driver_.every(frame_interval, [&] { frame(on_frame); });
  driver_.run();
  on_key_ = nullptr;
}

}  // namespace sametick::terminal
