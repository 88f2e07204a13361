#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "sim/script/sandbox/call_stack.hpp"

namespace sametick {

/// Where the work of one tick has gone, so that an overrun can say. An ordinary tick ends before
/// the first sample is due.
class WorkSamples {
 public:
  void restart(std::int64_t allowance);

  bool is_due(std::int64_t work_left) const { return work_left < next_at_; }
  /// Charges the frame's line with all the work since the last sample.
  void take(const ScriptFrame& frame, std::int64_t work_left);

  /// As in `chase (imp.lua:14) 87%, think (imp.lua:30) 9%`: the costliest functions, each with its
  /// costliest line. It is empty if there is no sample.
  std::string text(const std::function<std::string_view(const std::string& script)>& text_of) const;

 private:
  struct Function {
    std::int64_t work = 0;
    std::map<int, std::int64_t> by_line;
  };

  std::int64_t interval_ = 0;
  std::int64_t last_at_ = 0;
  std::int64_t next_at_ = 0;
  /// By script and first line.
  std::map<std::pair<std::string, int>, Function> functions_;
};

}  // namespace sametick
