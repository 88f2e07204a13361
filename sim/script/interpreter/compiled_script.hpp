#pragma once

#include <lua.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/script/interpreter/bytecode.hpp"

namespace sametick {

/// A script's bytecode, made the same under every release of Lua, and the functions in it.
class CompiledScript {
 public:
  /// Lua follows a chain such as `a.b.c` back to name a variable in an error, and before 5.4.7 it
  /// does so by recursion, in quadratic time.
  static constexpr unsigned max_chain = 200;

  /// Names a function in a way that outlasts most edits to its script.
  struct FunctionName {
    /// The line that it starts on, without the white space.
    std::string heading;
    /// How many functions before it have the same heading.
    std::size_t twin = 0;
    /// How many have it in all.
    std::size_t twins = 0;
    /// A hash of all its lines, without the white space.
    std::uint32_t fingerprint = 0;
  };

  struct Function {
    const bytecode::Prototype* prototype = nullptr;
    FunctionName name;
    /// For each upvalue, whether it is a local of the script itself, and not of a function in it.
    std::vector<bool> is_script_local;
  };

  /// Pops the function that Lua has compiled from `text`. Throws Error for too long a chain.
  CompiledScript(lua_State* lua, std::string_view text);
  CompiledScript(const CompiledScript&) = delete;
  CompiledScript& operator=(const CompiledScript&) = delete;

  /// The script, for lua_load.
  std::string dump() const { return bytecode::write(header_, main_); }

  /// The script's own function is the first.
  const std::vector<Function>& functions() const { return functions_; }
  /// The function of a closure or a frame, from lua_getinfo with "S".
  const Function& function(const lua_Debug& info) const {
    return functions_.at(static_cast<std::size_t>(info.lastlinedefined));
  }
  /// The function with that heading and the same lines, or else the one in the same place among as
  /// many twins. Null if there is neither.
  const Function* find(const FunctionName& name) const;
  /// A chunk for lua_load. Each call of it returns a closure of the function, with new upvalues.
  std::string factory(const Function& function) const;

 private:
  struct Line {
    std::string_view text;
    /// The sum of the hashes of this line and all before it.
    std::uint64_t hash_sum = 0;
  };

  void add(bytecode::Prototype& prototype, const Function* outer, const std::vector<Line>& lines);

  std::string header_;
  bytecode::Prototype main_;
  /// Each prototype carries its place here as its last line, which Lua has no other use for.
  std::vector<Function> functions_;
  std::map<std::string, std::vector<std::size_t>> by_heading_;
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> by_fingerprint_;
};

}  // namespace sametick
