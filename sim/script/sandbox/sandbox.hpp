#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "sim/content/game_source.hpp"
#include "sim/script/interpreter/compiled_script.hpp"
#include "sim/script/interpreter/interpreter.hpp"
#include "sim/script/interpreter/lua_internals.hpp"
#include "sim/script/sandbox/script_observer.hpp"
#include "sim/script/sandbox/work_samples.hpp"

namespace sametick {

class World;
struct ScriptContext;

struct ScriptLimits {
  static constexpr std::size_t heap_bytes = std::size_t{64} << 20;

  /// The allowance for loading, and for each tick. A unit is one Lua instruction, or as much of
  /// other work. It grows with the world, so that a full room can start a round.
  static constexpr std::int64_t work = 40'000'000;
  static constexpr std::int64_t work_per_call = 10;
  static constexpr std::int64_t work_per_player = 50'000;
  static constexpr std::int64_t work_per_entity = 500;
  /// A few operations cannot be counted, such as comparing long strings, so a clock backs the count
  /// up. This is some twenty times what a unit takes, so that a slow machine meets the count first.
  static constexpr std::int64_t work_per_ms = 4000;
  /// A tick that has finished once gets this many times the work and the memory, and no clock. The
  /// margin covers what differs between runs, such as when garbage is collected.
  static constexpr int replay_factor = 8;

  static constexpr int call_depth = 100'000;
  static constexpr int printed_lines = 100;
  static constexpr std::size_t printed_characters = 1000;
};

/// A function that Lua can call: it finds its arguments on the stack, and returns how many results
/// it has pushed. It reports a script's mistake by throwing Error.
using Native = int (*)(lua_State* lua);

struct NativeEntry {
  const char* name;
  lua_CFunction function;
};

/// The tables that a sandbox keeps in Lua's registry.
enum class Registry : std::uint8_t {
  // All that scripts can change is reachable from these, which are saved.
  globals,
  /// The names of globals that a script has assigned while it loaded, even if with nil.
  declared,
  /// For each script that has run, the name that it was required by; `true` while it is running.
  modules,
  /// For each name that was first required after loading, the version of its script.
  late_modules,
  /// The tables `package`, `loaded` and `preload`.
  package,
  /// The engine's functions that scripts can hold and that no global leads to, by name.
  natives,
  /// `labels`, the number of labels given, and `random`, the state of `math.random`.
  counters,
  /// The functions that the game has declared.
  kept,

  kept_by_tests,
  /// The number that `tostring` shows for a table or a function. Its keys are weak.
  labels,
  /// For the tables that `next` has walked in this tick, their keys in order. Its keys are weak.
  listed_keys,
  /// The lists that write through to a state. Its values are weak.
  attached_lists,

  /// The metatables, in the order of Userdata.
  vec_metatable,
  list_metatable,
  look_metatable,
  body_metatable,
  controller_metatable,
};

/// Runs scripts within limits, and lets them reach nothing but each other and what they are given.
///
/// Lua raises errors with longjmp, which would skip destructors. So while C++ runs, no allocation
/// fails and only raw accesses are made; what must run Lua code is marked `unwinding` and holds
/// nothing that has a destructor.
class Sandbox : public Interpreter {
 public:
  struct Services {
    std::function<void(const std::string&)> print;
    std::function<std::int64_t()> cpu_time_ms;
    /// Whether what it runs has run to its end before. See ScriptLimits::replay_factor.
    bool replays = false;
    ScriptObserver* observer = nullptr;
  };

  enum class Phase : std::uint8_t { loading_game, loading_test, running };

  /// The source must outlive it. The seed is that of `math.random`.
  Sandbox(const GameSource& source, Services given_services, RulesSwitches rules,
          std::uint64_t seed);

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }

  // ---- Scripts

  /// Runs the game's first script. Throws as call() does.
  void load_game(const std::string& script);
  /// Runs a test's script in a game that has loaded. Its globals are its own, start as the table on
  /// top of the stack, which is popped, and lie in front of the game's. Throws as call() does.
  void load_test(const std::string& script, std::string text);
  Phase phase() const { return phase_; }
  /// Whether a script's own code is running, and not only a function that it has left behind.
  bool is_loading() const { return phase_ != Phase::running || modules_loading > 0; }

  const GameSource& source() const { return source_; }
  /// Null if there is no such script.
  const std::string* text_of_script(const std::string& script) const;
  /// Compiles it the first time. Throws Error, with file and line.
  const CompiledScript& compiled(const std::string& script);
  /// Pushes the function of a dump that a CompiledScript has given.
  void push_dump(std::string_view dump);

  // ---- Values

  void push(Registry table) const {
    lua_internals::push(lua(), std::bit_cast<std::uint64_t>(address_of(table)),
                        lua_internals::Slot::table_tag);
  }
  /// Pops a table into the registry.
  void replace(Registry table);
  /// Pops a value into a global.
  void set_global(const char* name) const;
  /// Keeps the value at an index for good, and returns a number that push_kept() takes.
  int keep(int index) const;
  void push_kept(int kept) const;

  // ---- Calls

  /// Calls the function that lies under its arguments. Throws Error, with file and line, for a
  /// script's error, and ScriptOverrun past a limit.
  void call(int arguments, int results);
  /// Calls a kept function with the values that `push_arguments` pushes and counts, and drops its
  /// results. Throws as call() does.
  template <typename Push>
  void call_kept(int kept, Push push_arguments) {
    const int base = push_frame(kept);
    call_frame(base, push_arguments(), 0);
  }
  /// Runs a native function for the trampolines below. Returns -1 when it has pushed an error to
  /// raise.
  int run_native(Native function, bool unwinds) noexcept;
  /// Whether the error that a protected call has just returned must not be caught.
  bool is_fatal(int status);
  /// Forgets any overrun, and all that it knows of the scripts' objects, before those are loaded.
  void reset();

  // ---- Limits (sandbox_limits.cpp)

  /// Grants a new allowance of work, time and printing.
  void renew_allowance();
  /// Throws ScriptOverrun once the allowance is spent.
  void charge(std::uint64_t work) {
    work_left -= static_cast<std::int64_t>(work < max_charge ? work : max_charge);
    if (work_left < 0) overrun_work();
  }
  /// What has been charged since the allowance was granted.
  std::int64_t work_done() const { return allowance_ - work_left; }
  /// Naming the variable in an error can take Lua long, so this also looks at the clock.
  void charge_for_error();
  /// From now on, what the world does for a script is charged to it, and the allowance grows with
  /// that world.
  void meter(const World& world) { metered_ = &world; }

  // ---- Messages

  void print(std::string_view text);
  /// The file and line of the script that is running, as in `imp.lua:14`.
  std::string where() const;
  /// Puts the game's folder before a message that starts with the name of one of its scripts.
  std::string in_folder(std::string_view message) const;

  Services services;
  /// What the game's API acts on.
  ScriptContext* context = nullptr;
  /// Lets `table.insert` and `table.remove` change a list that lives in the world. In the list at
  /// an index, it takes out so many items at a place, and puts in the value at `inserted` unless
  /// that is 0. Whoever gives scripts such lists sets it.
  void (*splice_list)(lua_State* lua, int list, std::int64_t place, std::int64_t removed,
                      int inserted) = nullptr;
  /// The places where a script has looked for `load`. A library may go on without it, and hide that
  /// it does not work.
  std::set<std::string> looks_for_load;
  int modules_loading = 0;
  /// Whether Registry::listed_keys has anything in it.
  bool has_listed_keys = false;

 private:
  static constexpr std::uint64_t max_charge = std::uint64_t{1} << 40;

  static constexpr std::string_view endless_recursion =
      "stack overflow: is there a recursion that never ends?";

  void set_hook(bool with_lines);
  static void hook(lua_State* lua, lua_Debug* event);
  static int count_instructions(lua_State* lua);
  void sample_work();
  /// Ends the message about a tick that has done too much.
  std::string blame_for_work() const;
  std::string out_of_memory() const;
  void* address_of(Registry table) const { return tables_[static_cast<std::size_t>(table)]; }
  // A frame is the error handler, the function to tell of, the function to call and its arguments.
  /// Returns the index of the handler.
  int push_frame(int kept) const;
  void call_frame(int base, int arguments, int results);
  [[noreturn]] void fail_call(int base, int status);
  void run_script(const std::string& script, Phase phase);
  void watch_clock();
  /// What the world has done since this was last called.
  std::uint64_t take_world_work();
  [[noreturn]] void overrun_work();
  [[noreturn]] void overrun(std::string_view cause);
  void set_fatal(std::string_view place, std::string_view cause);

  const GameSource& source_;
  /// Lua moves no object, so these spare a search of the registry.
  std::array<void*, static_cast<std::size_t>(Registry::controller_metatable) + 1> tables_{};
  std::map<std::string, std::string> test_scripts_;
  std::map<std::string, CompiledScript> compiled_;
  const World* metered_ = nullptr;
  std::uint64_t world_work_ = 0;
  Phase phase_ = Phase::loading_game;
  std::int64_t allowance_ = 0;
  int lines_left_ = 0;
  int instructions_per_hook_ = 0;
  std::uint8_t hook_count_ = 0;
  WorkSamples work_samples_;
  /// How many calls of call() are under way.
  int calls_ = 0;

  // The clock is read rarely until a tick has run long, and then around each call, so that the
  // engine's own time does not count.
  std::optional<std::int64_t> first_reading_ms_;
  std::optional<std::int64_t> call_started_ms_;
  std::int64_t spent_ms_ = 0;

  /// Once set, every call fails with it.
  std::exception_ptr fatal_;
  /// What where() falls back on when no script is running.
  std::string last_place_;
};

template <Native Function>
int native(lua_State* lua) {
  const int results = Sandbox::of(lua).run_native(Function, false);
  return results >= 0 ? results : lua_error(lua);
}

/// The trampoline for a function that lets Lua errors pass through it.
template <Native Function>
int unwinding(lua_State* lua) {
  const int results = Sandbox::of(lua).run_native(Function, true);
  return results >= 0 ? results : lua_error(lua);
}

/// Pushes a function as a closure. A bare C function has only its address to order it by as a key.
void push_native(lua_State* lua, lua_CFunction function);
/// Adds functions to the table on top of the stack.
void add_functions(lua_State* lua, std::span<const NativeEntry> functions);
/// Enters the function on top of the stack in Registry::natives, so that a script that holds it can
/// be saved. Recordings have the name, so it must never change.
void name_native(lua_State* lua, const std::string& name);
/// Does that for each function in the table on top of the stack, as `prefix` and its key.
void name_natives(lua_State* lua, std::string_view prefix, std::span<const NativeEntry> functions);

}  // namespace sametick
