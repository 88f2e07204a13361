#pragma once

#include <filesystem>
#include <string>

namespace sametick {

/// The games that came with this program: beside it if it is installed, or else in its checkout.
std::filesystem::path shipped_games();

/// Where the page that came with this program would be: beside the games if it is installed, or
/// else in its build folder.
std::filesystem::path shipped_page();

/// The folder for `--game NAME|DIR`: a folder that holds a game, or else a shipped game or example
/// of that name. Throws Error, with the nearest name.
std::filesystem::path find_game(const std::string& name);

}  // namespace sametick
