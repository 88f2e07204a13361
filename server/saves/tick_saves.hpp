#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sametick/sim/world.hpp>

namespace sametick::saves {

/// All that one tick means to the store. It follows from the tick's commands and report alone, so a
/// recording gives the same again. Players are named by their ids.
struct TickSaves {
  bool empty() const { return loaded.empty() && changes.empty() && left.empty(); }

  Tick tick;
  /// Their saved data entered the match in this tick, before any change.
  std::vector<std::string> loaded;
  std::vector<SavedChange> changes;
  /// They have no seat after this tick.
  std::vector<std::string> left;
};

/// Works out the TickSaves of one step. It is made before the step, since a Leave does not say
/// whose seat it frees.
class SavesOfStep {
 public:
  SavesOfStep(const World& before, std::span<const Command> commands);

  TickSaves finish(const World& after, const Report& report) const;

 private:
  struct Seat {
    PlayerNumber number{};
    std::string identity;
  };

  std::vector<Seat> loading_;
  std::vector<Seat> leaving_;
};

/// Whether a tick refused the saved data of that player.
bool failed_to_load(const Report& report, PlayerNumber player);

}  // namespace sametick::saves
