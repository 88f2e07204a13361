#pragma once

#include <cstddef>
#include <string_view>

namespace sametick {

class Sandbox;

/// Is told what scripts do, for tracing, profiling and coverage. It must not throw or run a script.
class ScriptObserver {
 public:
  /// What it hears of slows the scripts, so it says what it needs.
  struct Interests {
    bool lines = false;
    bool calls = false;
    /// Unless it is 0, `after_native` also comes after each run of so many instructions.
    int instructions = 0;
  };

  virtual ~ScriptObserver() = default;

  virtual Interests interests() const { return {}; }

  /// The engine is about to call a function of the scripts, and that has returned or failed. The
  /// function lies at an index of the stack.
  virtual void begin_script() {}
  virtual void end_script(const Sandbox& /*sandbox*/, int /*function*/) {}
  /// A function of the engine's has done its work, and the script that called it is on the stack.
  virtual void after_native(const Sandbox& /*sandbox*/) {}

  /// Returns whether it wants to hear of more lines in this tick.
  virtual bool on_line(std::string_view /*script*/, int /*line*/) { return true; }
  /// The function's number is its place in CompiledScript::functions.
  virtual void on_call(std::string_view /*script*/, std::size_t /*function*/) {}
};

}  // namespace sametick
