#include "sim/script/sandbox/call_stack.hpp"

#include <algorithm>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick {
namespace {

constexpr std::string_view traceback_opening = " (called from ";
constexpr std::size_t most_traceback_lines = 8;
constexpr std::size_t most_name_characters = 64;
constexpr std::string_view name_bytes =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:";

ScriptFrame script_frame(const lua_Debug& info) {
  return {info.source + 1, info.currentline, info.linedefined};
}

bool is_of_test(const ScriptFrame& frame) { return frame.script.starts_with("tests/"); }

std::string_view name_ending(std::string_view text) {
  return text.substr(text.find_last_not_of(name_bytes) + 1);
}

/// The name in `function NAME(`, `NAME = function` or `("NAME", function`.
std::string_view name_in_heading(std::string_view heading) {
  constexpr std::string_view keyword = "function";
  const std::size_t at = heading.find(keyword);
  if (at == std::string_view::npos) return {};
  const std::string_view after = trimmed(heading.substr(at + keyword.size()));
  if (!after.starts_with('(')) return after.substr(0, after.find_first_not_of(name_bytes));
  const std::string_view before = trimmed(heading.substr(0, at));
  if (before.ends_with('=')) return name_ending(trimmed(before.substr(0, before.size() - 1)));
  const std::size_t open = before.find('"');
  if (open == std::string_view::npos) return {};
  return before.substr(open + 1, before.find('"', open + 1) - open - 1);
}

}  // namespace

std::vector<ScriptFrame> call_stack(lua_State* lua, std::size_t most) {
  std::vector<ScriptFrame> frames;
  lua_Debug info{};
  for (int level = 0; frames.size() < most && lua_getstack(lua, level, &info) != 0; ++level) {
    lua_getinfo(lua, "Sl", &info);
    if (info.currentline > 0) {
      frames.push_back(script_frame(info));
    } else if (lua_getinfo(lua, "n", &info) != 0 && info.name != nullptr) {
      frames.push_back({.native_name = info.name});
    }
  }
  return frames;
}

std::optional<ScriptFrame> running_frame(lua_State* lua) {
  lua_Debug info{};
  for (int level = 0; lua_getstack(lua, level, &info) != 0; ++level) {
    lua_getinfo(lua, "Sl", &info);
    if (info.currentline > 0) return script_frame(info);
  }
  return std::nullopt;
}

std::optional<ScriptFrame> frame_of_function(lua_State* lua, int index) {
  if (!lua_isfunction(lua, index) || lua_iscfunction(lua, index) != 0) return std::nullopt;
  lua_Debug info{};
  lua_pushvalue(lua, index);
  lua_getinfo(lua, ">S", &info);
  info.currentline = std::max(info.linedefined, 1);
  return script_frame(info);
}

std::string with_traceback(lua_State* lua, std::string_view message) {
  // An error that comes out of a tick inside a scenario passes here twice.
  if (message.find(traceback_opening) != std::string_view::npos) return std::string(message);
  std::vector<std::string> places;
  bool is_in_game = false;
  lua_Debug info{};
  for (int level = 0; places.size() <= most_traceback_lines && lua_getstack(lua, level, &info) != 0;
       ++level) {
    lua_getinfo(lua, "Sl", &info);
    if (info.currentline <= 0) continue;
    const ScriptFrame frame = script_frame(info);
    // A scenario's own line is told ahead of the error.
    if (is_in_game && is_of_test(frame)) break;
    is_in_game = !is_of_test(frame);
    places.push_back(join_text(frame.script, ":", frame.line));
  }
  const bool has_more = places.size() > most_traceback_lines;
  const auto told = std::find_if(places.begin(), places.end(), [&](const std::string& place) {
    return message.substr(0, message.find(": ")).ends_with(place);
  });
  if (told != places.end()) places.erase(places.begin(), told + 1);
  std::string text(message);
  for (const std::string& place : places)
    text.append(&place == places.data() ? traceback_opening : ", from ").append(place);
  return places.empty() ? text : text.append(has_more ? ", and so on)" : ")");
}

std::string function_name_at(std::string_view text, int function_line) {
  if (function_line == 0) return "(top level)";
  for (int line = 1; line < function_line; ++line)
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  const std::string_view name = name_in_heading(text.substr(0, text.find('\n')));
  return name.empty() ? "(anonymous)" : printable(first_characters(name, most_name_characters));
}

}  // namespace sametick
