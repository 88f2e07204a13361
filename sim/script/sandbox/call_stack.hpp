#pragma once

#include <lua.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sametick {

/// A call that is under way. Its texts are valid until a script runs again.
struct ScriptFrame {
  /// Empty for a function of the engine's, which has only a `native_name`.
  std::string_view script;
  int line = 0;
  /// The line that the function starts on. It is 0 for a script's own code.
  int function_line = 0;
  std::string_view native_name;
};

/// The innermost calls first, and no more than `most`.
std::vector<ScriptFrame> call_stack(lua_State* lua, std::size_t most);
/// The innermost call of a script's function, if there is one.
std::optional<ScriptFrame> running_frame(lua_State* lua);
/// The start of the function at an index, if that is a script's.
std::optional<ScriptFrame> frame_of_function(lua_State* lua, int index);

/// An error's message, followed by the lines that called the one that it starts with, as in
/// `util.lua:1: ... (called from game.lua:4)`.
std::string with_traceback(lua_State* lua, std::string_view message);

/// What the function that starts on a line of a script's text is called there. Lua itself has no
/// name for a function that the engine calls.
std::string function_name_at(std::string_view text, int function_line);

}  // namespace sametick
