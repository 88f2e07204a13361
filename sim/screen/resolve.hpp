#pragma once

#include <sametick/sim/shown.hpp>

#include "sim/screen/viewer.hpp"

// A game's HUD and menus as finished lines, from which nobody can learn what lies behind them.

namespace sametick::screen {

using EntityNamer = std::function<std::string(EntityId)>;

/// Its player's name, or else its label or its kind. Empty if it no longer exists.
std::string name_of(const World& world, EntityId id);
/// As shown::display, but with the names of entities.
std::string words(const Value& value, const EntityNamer& namer);

/// Nothing while it is hidden. A spectator gets only the items that are about the match alone.
std::optional<shown::HudItem> resolve(const HudItem& item, const Viewer& viewer,
                                      const EntityNamer& namer);
/// Those that are shown now. A spectator gets none.
std::vector<shown::Menu> resolve(const std::vector<Menu>& menus, const Viewer& viewer,
                                 const EntityNamer& namer);

/// The choices of a menu's entries for a player, shown and enabled or not. One that points does so
/// at a cell, brought onto the map, or at the entity that is nearest to that.
std::vector<Choose> all_choices(Menu menu, const Presentation& presentation, const World& world,
                                PlayerNumber player, Cell pointed);

}  // namespace sametick::screen
