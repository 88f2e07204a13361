#pragma once

#include <sametick/sim/saved_world.hpp>

#include "sim/script/sandbox/sandbox.hpp"

namespace sametick {

/// Calls the function of `game.migrate`, as the sandbox keeps it. See Match::migrate.
void run_migration(Sandbox& sandbox, int function, EntityId id, Name& kind,
                   std::vector<SavedField>& states);

/// The same for what is saved of a player. It runs within a tick, and on that tick's allowance.
void migrate_saved(Sandbox& sandbox, int function, std::vector<Field>& saved);

}  // namespace sametick
