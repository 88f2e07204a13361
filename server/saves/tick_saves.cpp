#include "server/saves/tick_saves.hpp"

#include <map>

#include "base/text/message.hpp"

namespace sametick::saves {

SavesOfStep::SavesOfStep(const World& before, std::span<const Command> commands) {
  const auto note = [&](std::vector<Seat>& seats, PlayerNumber number) {
    const EntityId seat = before.seat(number);
    if (seat && !before.player(seat).bot) seats.push_back({number, before.player(seat).identity});
  };
  for (const Command& command : commands) {
    if (const auto* join = std::get_if<Join>(&command)) {
      if (!join->bot) loading_.push_back({join->player, join->identity});
    } else if (const auto* load = std::get_if<LoadSaved>(&command)) {
      note(loading_, load->player);
    } else if (const auto* leave = std::get_if<Leave>(&command)) {
      note(leaving_, leave->player);
    }
  }
}

TickSaves SavesOfStep::finish(const World& after, const Report& report) const {
  TickSaves saves{.tick = report.tick, .changes = report.saves};
  if (loading_.empty() && leaving_.empty()) return saves;

  std::map<std::string_view, PlayerNumber> seated;
  for (const EntityId seat : after.seats())
    seated.emplace(after.player(seat).identity, after.player(seat).number);
  for (const auto& [number, identity] : loading_) {
    if (!failed_to_load(report, number)) saves.loaded.push_back(identity);
    if (!seated.contains(identity)) saves.left.push_back(identity);
  }
  for (const Seat& gone : leaving_) {
    const auto kept = seated.find(gone.identity);
    if (kept == seated.end()) {
      saves.left.push_back(gone.identity);
      continue;
    }
    // A match from before its game saved anything may have two seats for one id. The one that stays
    // is the one that counts.
    std::erase_if(saves.changes, [&](const SavedChange& change) {
      return change.identity == gone.identity && change.player != kept->second;
    });
  }
  return saves;
}

bool failed_to_load(const Report& report, PlayerNumber player) {
  if (report.faults.empty()) return false;
  const std::string start = join_text("the saved data of player ", static_cast<int>(player));
  for (const Fault& fault : report.faults) {
    if (!fault.entity && fault.message.starts_with(start) &&
        fault.message.find_first_not_of("0123456789", start.size()) == start.size())
      return true;
  }
  return false;
}

}  // namespace sametick::saves
