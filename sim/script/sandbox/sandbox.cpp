#include "sim/script/sandbox/sandbox.hpp"

#include <algorithm>
#include <utility>

#include <sametick/sim/world.hpp>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/globals.hpp"
#include "sim/script/sandbox/library.hpp"
#include "sim/script/sandbox/modules.hpp"
#include "sim/script/sandbox/script_overrun.hpp"
#include "sim/script/sandbox/stack.hpp"

namespace sametick {
namespace {

constexpr std::int64_t work_per_error = 2000;

bool starts_with_place(std::string_view message) {
  const std::size_t end = message.find(".lua:");
  return end != std::string_view::npos &&
         message.substr(0, end).find(": ") == std::string_view::npos;
}

/// Lua calls this where an error is raised, while it can still tell the line.
int add_place(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  if (lua_istable(lua, 1) && luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    sandbox.refuses_memory = true;
    const int status = lua_pcall(lua, 1, 1, 0);
    sandbox.refuses_memory = false;
    if (status == LUA_OK ? lua_type(lua, -1) == LUA_TSTRING : sandbox.is_fatal(status))
      lua_replace(lua, 1);
  }
  const std::string message = lua_type(lua, 1) == LUA_TSTRING
                                  ? std::string(text_of(lua, 1))
                                  : join_text("an error was raised with ", describe_value(lua, 1));
  const std::string placed =
      starts_with_place(message) ? message : join_text(sandbox.where(), ": ", message);
  push_text(lua, with_traceback(lua, first_characters(placed, ScriptLimits::printed_characters)));
  return 1;
}

/// A handler that raised an error would be called again, so this one returns it instead.
int handle_error(lua_State* lua) {
  Sandbox::of(lua).run_native(add_place, false);
  return 1;
}

}  // namespace

Sandbox::Sandbox(const GameSource& source, Services given_services, RulesSwitches rules,
                 std::uint64_t seed)
    : Interpreter(rules), services(std::move(given_services)), source_(source) {
  *static_cast<Sandbox**>(lua_getextraspace(lua())) = this;
  const Scope scope(*this);
  for (auto table = 0; table <= static_cast<int>(Registry::kept_by_tests); ++table) {
    lua_newtable(lua());
    replace(static_cast<Registry>(table));
  }
  reset();
  renew_allowance();

  push(Registry::globals);
  add_base_library(lua());
  add_iteration(lua());
  add_math_library(lua(), seed);
  add_string_library(lua());
  add_table_library(lua());
  add_modules(lua());
  guard_globals(lua());
  lua_pop(lua(), 1);
}

// ---- Scripts

void Sandbox::load_game(const std::string& script) {
  push(Registry::globals);
  run_script(script, Phase::loading_game);
}

void Sandbox::load_test(const std::string& script, std::string text) {
  test_scripts_[script] = std::move(text);
  renew_allowance();
  add_require(lua());
  guard_globals(lua());
  run_script(script, Phase::loading_test);
}

/// Pops the table of globals to run it with.
void Sandbox::run_script(const std::string& script, Phase phase) {
  const Scope scope(*this);
  phase_ = phase;
  lua_pushcclosure(lua(), unwinding<run_first_script>, 1);
  push_text(lua(), script);
  last_place_ = join_text(script, ":1");
  call(1, 0);
  phase_ = Phase::running;
}

const std::string* Sandbox::text_of_script(const std::string& script) const {
  for (const auto* scripts : {&source_.scripts, &test_scripts_}) {
    if (const auto found = scripts->find(script); found != scripts->end()) return &found->second;
  }
  return nullptr;
}

const CompiledScript& Sandbox::compiled(const std::string& script) {
  if (const auto found = compiled_.find(script); found != compiled_.end()) return found->second;
  const std::string& text = *text_of_script(script);
  const std::string chunk_name = join_text("@", script);
  // Whoever asks pays by the script's size, since a match that was loaded has compiled less.
  const std::int64_t work_before = work_left;
  const bool refused_before = std::exchange(refuses_memory, true);
  const int status = luaL_loadbufferx(lua(), text.data(), text.size(), chunk_name.c_str(), "t");
  refuses_memory = refused_before;
  work_left = work_before;
  if (status == LUA_OK) return compiled_.try_emplace(script, lua(), text).first->second;

  // The compiler's limit on nesting is an ordinary mistake in the script.
  stack_has_overflowed = false;
  if (is_fatal(status)) std::rethrow_exception(fatal_);
  const std::string message = printable(text_of(lua(), -1));
  lua_pop(lua(), 1);
  fail(starts_with_place(message) ? message : join_text(script, ":1: ", message));
}

void Sandbox::push_dump(std::string_view dump) {
  const std::int64_t work_before = work_left;
  const int status = luaL_loadbufferx(lua(), dump.data(), dump.size(), "=", "b");
  work_left = work_before;
  if (status != LUA_OK) fail("a compiled script does not load: ", text_of(lua(), -1));
}

// ---- Values

void Sandbox::replace(Registry table) {
  tables_[static_cast<std::size_t>(table)] = const_cast<void*>(lua_topointer(lua(), -1));
  // These keys are clear of the positive numbers that luaL_ref gives out.
  lua_rawseti(lua(), LUA_REGISTRYINDEX, -1 - static_cast<lua_Integer>(table));
}

void Sandbox::set_global(const char* name) const {
  push(Registry::globals);
  lua_pushstring(lua(), name);
  lua_rotate(lua(), -3, -1);
  lua_rawset(lua(), -3);
  lua_pop(lua(), 1);
}

int Sandbox::keep(int index) const {
  const int value = lua_absindex(lua(), index);
  const bool by_game = phase_ == Phase::loading_game;
  push(by_game ? Registry::kept : Registry::kept_by_tests);
  const int number = static_cast<int>(lua_rawlen(lua(), -1)) + 1;
  lua_pushvalue(lua(), value);
  lua_rawseti(lua(), -2, number);
  lua_pop(lua(), 1);
  return by_game ? number : -number;
}

void Sandbox::push_kept(int kept) const {
  const lua_internals::Slot* value = lua_internals::get_at(
      address_of(kept > 0 ? Registry::kept : Registry::kept_by_tests), std::abs(kept));
  lua_internals::push(lua(), value->bits, value->is_nil() ? LUA_TNIL : value->tag);
}

// ---- Calls

int Sandbox::run_native(Native function, bool unwinds) noexcept {
  // Whoever catches a Lua error is Lua code or call(), and each leaves this as it should be.
  refuses_memory = unwinds;
  int results = -1;
  try {
    if (fatal_) std::rethrow_exception(fatal_);
    if (stack_has_overflowed) overrun(endless_recursion);
    if (heap_bytes > heap_limit_bytes) {
      charge(heap_bytes / bytes_per_work);
      lua_gc(lua(), LUA_GCCOLLECT);
      if (heap_bytes > heap_limit_bytes) overrun(out_of_memory());
    }
    take_world_work();
    const int pushed = function(lua());
    charge(ScriptLimits::work_per_call + take_world_work());
    if (work_samples_.is_due(work_left)) sample_work();
    results = pushed;
  } catch (const Error& error) {
    refuses_memory = false;
    work_left -= work_per_error;
    const std::string_view message = error.what();
    push_text(lua(), starts_with_place(message) ? std::string(message)
                                                : join_text(where(), ": ", message));
  } catch (...) {
    fatal_ = std::current_exception();
    lua_pushnil(lua());
  }
  if (services.observer != nullptr) services.observer->after_native(*this);
  refuses_memory = true;
  return results;
}

bool Sandbox::is_fatal(int status) {
  if (fatal_) return true;
  if (status == LUA_ERRMEM) {
    set_fatal(where(), string_was_refused ? join_text("a string is longer than the limit of ",
                                                      max_string_bytes >> 20, " MiB")
                                          : out_of_memory());
  } else if (status == LUA_ERRERR || stack_has_overflowed) {
    // How deep Lua lets calls go differs between its builds, so a script may not see where it ends.
    const std::string_view message = lua_type(lua(), -1) == LUA_TSTRING ? text_of(lua(), -1) : "";
    set_fatal(
        starts_with_place(message) ? std::string(message.substr(0, message.find(": "))) : where(),
        endless_recursion);
  }
  return fatal_ != nullptr;
}

void Sandbox::reset() {
  fatal_ = nullptr;
  modules_loading = 0;
  stack_has_overflowed = false;
  for (const auto& [table, mode] :
       {std::pair(Registry::labels, "k"), std::pair(Registry::listed_keys, "k"),
        std::pair(Registry::attached_lists, "v")}) {
    push_weak_table(mode);
    replace(table);
  }
}

void Sandbox::call(int arguments, int results) {
  const int base = lua_gettop(lua()) - arguments;
  lua_pushcfunction(lua(), handle_error);
  lua_pushvalue(lua(), base);
  lua_rotate(lua(), base, 2);
  call_frame(base, arguments, results);
}

int Sandbox::push_frame(int kept) const {
  lua_checkstack(lua(), LUA_MINSTACK + Limits::arguments);
  lua_pushcfunction(lua(), handle_error);
  const int base = lua_gettop(lua());
  push_kept(kept);
  const lua_internals::Slot& function = lua_internals::top(lua())[-1];
  lua_internals::push(lua(), function.bits, function.tag);
  return base;
}

void Sandbox::call_frame(int base, int arguments, int results) {
  const Scope scope(*this);
  work_left -= ScriptLimits::work_per_call;
  if (calls_++ == 0 && call_started_ms_) call_started_ms_ = services.cpu_time_ms();
  if (services.observer != nullptr) services.observer->begin_script();
  refuses_memory = true;
  const int status = lua_pcall(lua(), arguments, results, base);
  refuses_memory = false;
  if (services.observer != nullptr) services.observer->end_script(*this, base + 1);
  if (--calls_ == 0 && call_started_ms_) spent_ms_ += services.cpu_time_ms() - *call_started_ms_;
  if (status != LUA_OK || fatal_) fail_call(base, status);
  if (results != 0) lua_rotate(lua(), base, -2);
  lua_internals::top(lua()) -= 2;
}

void Sandbox::fail_call(int base, int status) {
  // Running out of memory calls no handler, so the nearest place that is known is the function's.
  if (const std::optional<ScriptFrame> start = frame_of_function(lua(), base + 1))
    last_place_ = join_text(start->script, ":", start->line);
  const bool fatal = is_fatal(status);
  const std::string message = fatal ? "" : printable(text_of(lua(), -1));
  lua_settop(lua(), base - 1);
  if (fatal) std::rethrow_exception(fatal_);
  charge(work_per_error);
  watch_clock();
  throw Error(in_folder(message));
}

// ---- Messages

void Sandbox::print(std::string_view text) {
  if (!services.print || lines_left_ < 0) return;
  const std::string_view line = lines_left_-- > 0
                                    ? first_characters(text, ScriptLimits::printed_characters)
                                    : "(no more is printed in this tick)";
  services.print(printable(in_folder(join_text(where(), ": ", line))));
}

std::string Sandbox::where() const {
  const std::optional<ScriptFrame> frame = running_frame(lua());
  return frame ? join_text(frame->script, ":", frame->line) : last_place_;
}

std::string Sandbox::in_folder(std::string_view message) const {
  const bool relative =
      starts_with_place(message) && !source_.folder.empty() &&
      text_of_script(std::string(message.substr(0, message.find(".lua:") + 4))) != nullptr;
  return relative ? join_text(printable(source_.folder), "/", message) : std::string(message);
}

// ---- Native functions

void push_native(lua_State* lua, lua_CFunction function) {
  lua_pushnil(lua);
  lua_pushcclosure(lua, function, 1);
}

void add_functions(lua_State* lua, std::span<const NativeEntry> functions) {
  for (const NativeEntry& entry : functions) {
    push_native(lua, entry.function);
    lua_setfield(lua, -2, entry.name);
  }
}

void name_native(lua_State* lua, const std::string& name) {
  Sandbox::of(lua).push(Registry::natives);
  lua_pushvalue(lua, -2);
  lua_setfield(lua, -2, name.c_str());
  lua_pop(lua, 1);
}

void name_natives(lua_State* lua, std::string_view prefix, std::span<const NativeEntry> functions) {
  for (const NativeEntry& entry : functions) {
    lua_getfield(lua, -1, entry.name);
    name_native(lua, join_text(prefix, entry.name));
    lua_pop(lua, 1);
  }
}

}  // namespace sametick
