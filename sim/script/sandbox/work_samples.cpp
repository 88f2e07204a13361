#include "sim/script/sandbox/work_samples.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick {

void WorkSamples::restart(std::int64_t allowance) {
  constexpr std::int64_t samples_in_allowance = 251;
  interval_ = allowance / samples_in_allowance;
  last_at_ = allowance;
  next_at_ = allowance - interval_;
  functions_.clear();
}

void WorkSamples::take(const ScriptFrame& frame, std::int64_t work_left) {
  Function& function = functions_[{std::string(frame.script), frame.function_line}];
  function.work += last_at_ - work_left;
  function.by_line[frame.line] += last_at_ - work_left;
  last_at_ = work_left;
  next_at_ = work_left - interval_;
}

std::string WorkSamples::text(
    const std::function<std::string_view(const std::string& script)>& text_of) const {
  constexpr int most_functions = 3;
  constexpr std::int64_t least_percent = 5;
  std::int64_t total = 0;
  std::multimap<std::int64_t, const decltype(functions_)::value_type*, std::greater<>> costliest;
  for (const auto& entry : functions_) {
    total += entry.second.work;
    costliest.emplace(entry.second.work, &entry);
  }
  std::string text;
  int told = 0;
  for (const auto& [work, entry] : costliest) {
    const std::int64_t percent = work * 100 / std::max<std::int64_t>(total, 1);
    if (told == most_functions || (told > 0 && percent < least_percent)) break;
    const auto& [script, first_line] = entry->first;
    const auto line = std::ranges::max_element(entry->second.by_line, {},
                                               [](const auto& each) { return each.second; });
    text += join_text(told++ > 0 ? ", " : "", function_name_at(text_of(script), first_line), " (",
                      printable(script), ":", line->first, ") ", percent, "%");
  }
  return text;
}

}  // namespace sametick
