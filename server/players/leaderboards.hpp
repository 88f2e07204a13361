#pragma once

#include <set>

#include "server/players/player_tables.hpp"

namespace sametick::players {

/// Gives the page around each of these players who is on the board, and under the empty id the top
/// of it. It takes one pass over the board, however many players there are.
///
/// Players with equal values share a place, as in 1, 2, 2, 4.
std::map<std::string, std::vector<Rank>> read_pages(
    PlayerTables& tables, const std::string& game, const Leaderboard& board,
    const std::set<std::string, std::less<>>& players);

}  // namespace sametick::players
