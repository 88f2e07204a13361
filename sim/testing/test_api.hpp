#pragma once

#include <set>
#include <utility>
#include <vector>

#include "sim/script/api/script_context.hpp"

// The Lua functions that scenarios share with the expectations of recordings.

namespace sametick {

/// The events of a match so far.
class EventLog {
 public:
  void add(const Report& report);
  /// `events(name, player)`.
  int push(lua_State* lua) const;

 private:
  std::vector<std::pair<Tick, Event>> events_;
  std::set<Name> dropped_;
};

/// Runs a test's file in the sandbox of a match that has loaded. It gets the functions as globals,
/// each with `owner` as its upvalue, and has no world until it has run. Throws as Sandbox::call
/// does.
void load_test_file(Sandbox& sandbox, const std::string& path, std::string text,
                    std::span<const NativeEntry> functions, void* owner);

/// Calls a kept function of a test, and says why it has failed, if it has: by an error, or by
/// returning false or nil. Throws ScriptOverrun.
std::optional<std::string> why_check_fails(Sandbox& sandbox, int function);

/// Checks the arguments of `invariant(name, check)`, and gives the name.
std::string read_invariant_name(lua_State* lua);

/// `expect(value)` and `expect(actual, expected, tolerance)`.
int expect_value(lua_State* lua);

}  // namespace sametick
