#pragma once

#include <chrono>
#include <string>

#include "sim/replay/playback.hpp"

namespace sametick {

/// Shows on standard error how work is going, once it has taken a second: as one line that is
/// redrawn in a terminal, and elsewhere as a line every few seconds.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  /// Whether it is time for the next `show`.
  bool is_due() const { return std::chrono::steady_clock::now() >= due_; }
  void show(const std::string& text);
  /// Writes a line that stays.
  void print_above(const std::string& text) const;

 private:
  bool in_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point due_;
};

/// The status of work that goes from one tick to another.
class ProgressLine {
 public:
  /// `doing` is like "verifying".
  ProgressLine(std::string doing, Tick first, Tick last)
      : doing_(std::move(doing)), first_(first), last_(last) {}

  /// Valid for as long as this lives.
  replay::Progress reporter() {
    return [this](Tick reached) { show(reached); };
  }

 private:
  void show(Tick reached);

  std::string doing_;
  Tick first_;
  Tick last_;
  StatusLine status_;
};

}  // namespace sametick
