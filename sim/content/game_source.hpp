#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sametick {

/// The script that is run to load a game.
constexpr std::string_view entry_script = "game.lua";

/// A game's scripts, as a folder or a recording holds them.
struct GameSource {
  /// The last part of the folder's path.
  std::string name;
  /// The folder as messages show it, with no slash at its end.
  std::string folder;
  /// Normalised text by path within the folder, such as "monsters/imp.lua". The extension is in
  /// lower case.
  std::map<std::string, std::string> scripts;

  friend bool operator==(const GameSource&, const GameSource&) = default;
};

}  // namespace sametick
