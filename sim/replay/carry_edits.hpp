#pragma once

#include "sim/script/match/match.hpp"

namespace sametick::replay {

// A save holds each entity's body, controller and states, and each tile, so a match that is carried
// over to an edited game would go on with the old ones. These make the edits in it, as a three-way
// merge does: what still is as the old game gave it becomes what the new one gives.

void carry_kind_edits(const World& old_world, World& world);

/// `old_map` is null if it is not known. The world's tiles then stand in for it, unless the old
/// scripts may have changed them. Throws Error if the new map does not fit the game.
void carry_map_edits(const Match& old_match, const Map* old_map, const Map& map, World& world);

}  // namespace sametick::replay
