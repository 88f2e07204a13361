#include "sim/replay/divergence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "base/text/message.hpp"

namespace sametick::replay {
namespace {

constexpr std::size_t shown_differences = 20;
constexpr std::size_t told_of_each_sort = 8;
constexpr std::size_t kept_of_each_tick = 256;

template <typename Item>
std::vector<Item> first_few(std::span<const Item> items) {
  const std::span<const Item> few = items.first(std::min(items.size(), kept_of_each_tick));
  return {few.begin(), few.end()};
}

}  // namespace

std::string to_string(const Divergence& divergence) {
  std::string text;
  if (divergence.differences.empty() || divergence.fields_tick != divergence.tick)
    text += join_text("tick ", divergence.tick.count, ": the first difference\n");
  const std::size_t count = divergence.differences.size();
  for (std::size_t i = 0; i < std::min(count, shown_differences); ++i) {
    text += join_text(
        "tick ", divergence.fields_tick.count, ": ",
        divergence.wording.difference(divergence.differences[i], divergence.fields_tick), "\n");
  }
  if (count > shown_differences) text += "and more\n";
  for (const std::string& remark : divergence.remarks) text += remark + "\n";
  if (!divergence.nearby.empty()) text += "Nearby:\n";
  for (const Happening& happening : divergence.nearby) {
    constexpr std::array sorts{"", "", "event ", "error: "};
    constexpr std::array sides{"", "  (expected only)", "  (actual only)"};
    text += join_text("  tick ", happening.tick.count, ": ",
                      sorts.at(static_cast<std::size_t>(happening.sort)), happening.text,
                      sides.at(static_cast<std::size_t>(happening.side)), "\n");
  }
  if (!divergence.expected_change.empty())
    text += join_text("As recorded:\n  ", divergence.expected_change, "\n");
  if (!divergence.actual_change.empty()) {
    text += join_text("Now:\n  ", divergence.actual_change, "\n");
  } else if (!divergence.expected_change.empty()) {
    text += "Now, nothing changes it.\n";
  }
  return text;
}

void RecentTicks::add(std::span<const Command> commands, const Report& report) {
  while (!ticks_.empty() && report.tick - ticks_.front().tick >= kept_ticks) ticks_.pop_front();
  if (commands.empty() && report.events.empty() && report.faults.empty()) return;
  ticks_.push_back({report.tick, first_few(commands), first_few<Event>(report.events),
                    first_few<Fault>(report.faults)});
}

std::vector<Happening> RecentTicks::all(const Wording& wording) const {
  using Sort = Happening::Sort;
  std::vector<Happening> all;
  for (const Kept& kept : ticks_) {
    for (const Command& command : kept.commands) {
      all.push_back(
          {.tick = kept.tick,
           .sort = std::holds_alternative<SetInput>(command) ? Sort::input : Sort::command,
           .text = wording.command(command)});
    }
    for (const Event& event : kept.events)
      all.push_back({.tick = kept.tick, .sort = Sort::event, .text = wording.event(event)});
    for (const Fault& fault : kept.faults)
      all.push_back({.tick = kept.tick, .sort = Sort::fault, .text = wording.fault(fault)});
  }
  return all;
}

std::vector<Happening> RecentTicks::happenings(const Wording& wording,
                                               const RecentTicks* expected) const {
  using Side = Happening::Side;
  std::vector<Happening> list = all(wording);
  if (expected != nullptr) {
    std::vector<Happening> unmatched = expected->all(wording);
    for (Happening& happening : list) {
      const auto twin = std::find(unmatched.begin(), unmatched.end(), happening);
      if (twin == unmatched.end()) {
        happening.side = Side::actual;
      } else {
        unmatched.erase(twin);
      }
    }
    for (Happening& happening : unmatched) happening.side = Side::expected;
    list.insert(list.end(), unmatched.begin(), unmatched.end());
  }

  std::map<std::pair<Happening::Sort, Side>, std::size_t> counts;
  std::multimap<Tick, Happening> told;
  for (const Happening& happening : std::views::reverse(list)) {
    if (++counts[{happening.sort, happening.side}] <= told_of_each_sort)
      told.emplace_hint(told.lower_bound(happening.tick), happening.tick, happening);
  }
  list.clear();
  for (auto& entry : told) list.push_back(std::move(entry.second));
  return list;
}

}  // namespace sametick::replay
