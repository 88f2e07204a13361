// Sandbox: the allowance of work and time, and the hook that keeps scripts to it.

#include <utility>

#include <sametick/sim/world.hpp>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/sandbox.hpp"
#include "sim/script/sandbox/script_overrun.hpp"

namespace sametick {
namespace {

constexpr int usual_instructions_per_hook = 256;
constexpr unsigned hooks_per_clock_reading = 8;
/// Calls are timed once a tick has run for this long.
constexpr std::int64_t long_tick_ms = 500;
constexpr std::int64_t work_per_caught_error = 100;

}  // namespace

std::uint64_t Sandbox::take_world_work() {
  if (metered_ == nullptr) return 0;
  const std::uint64_t before = std::exchange(world_work_, metered_->work());
  return world_work_ - before;
}

void Sandbox::renew_allowance() {
  take_world_work();
  const int factor = services.replays ? ScriptLimits::replay_factor : 1;
  allowance_ = ScriptLimits::work;
  if (metered_ != nullptr) {
    allowance_ += ScriptLimits::work_per_player * std::ssize(metered_->seats()) +
                  ScriptLimits::work_per_entity * static_cast<std::int64_t>(metered_->count());
  }
  work_left = allowance_ *= factor;
  heap_limit_bytes = ScriptLimits::heap_bytes * static_cast<std::size_t>(factor);
  lines_left_ = ScriptLimits::printed_lines;
  first_reading_ms_ = call_started_ms_ = std::nullopt;
  spent_ms_ = 0;

  // What a tick is charged must not depend on the ticks before it.
  hook_count_ = 0;
  work_samples_.restart(allowance_);
  set_hook(true);
  if (std::exchange(has_listed_keys, false)) {
    push_weak_table("k");
    replace(Registry::listed_keys);
    work_left = allowance_;
  }
}

void Sandbox::set_hook(bool with_lines) {
  const ScriptObserver::Interests interests =
      services.observer != nullptr ? services.observer->interests() : ScriptObserver::Interests{};
  instructions_per_hook_ =
      interests.instructions != 0 ? interests.instructions : usual_instructions_per_hook;
  lua_sethook(lua(), hook,
              LUA_MASKCOUNT | (interests.lines && with_lines ? LUA_MASKLINE : 0) |
                  (interests.calls ? LUA_MASKCALL : 0),
              instructions_per_hook_);
}

void Sandbox::hook(lua_State* lua, lua_Debug* event) {
  Sandbox& sandbox = of(lua);
  if (event->event == LUA_HOOKCOUNT) {
    if (sandbox.run_native(count_instructions, false) < 0) lua_error(lua);
    return;
  }
  ScriptObserver& observer = *sandbox.services.observer;
  lua_getinfo(lua, "S", event);
  if (event->linedefined < 0) return;
  const std::string_view script(event->source + 1, event->srclen - 1);
  if (event->event != LUA_HOOKLINE) {
    observer.on_call(script, static_cast<std::size_t>(event->lastlinedefined));
  } else if (!observer.on_line(script, event->currentline)) {
    sandbox.set_hook(false);
  }
}

int Sandbox::count_instructions(lua_State* lua) {
  Sandbox& sandbox = of(lua);
  sandbox.charge(static_cast<std::uint64_t>(sandbox.instructions_per_hook_));
  // Finding the depth takes a walk down the stack, so it is done only when the count wraps.
  lua_Debug frame{};
  if (++sandbox.hook_count_ == 0 && lua_getstack(lua, ScriptLimits::call_depth, &frame) != 0)
    sandbox.overrun(endless_recursion);
  if (sandbox.hook_count_ % hooks_per_clock_reading == 0) sandbox.watch_clock();
  return 0;
}

void Sandbox::charge_for_error() {
  charge(work_per_caught_error);
  watch_clock();
}

void Sandbox::watch_clock() {
  if (!services.cpu_time_ms || services.replays) return;
  const std::int64_t now_ms = services.cpu_time_ms();
  if (!first_reading_ms_) first_reading_ms_ = now_ms;
  if (!call_started_ms_ && now_ms - *first_reading_ms_ > long_tick_ms) call_started_ms_ = now_ms;
  const std::int64_t limit_ms = allowance_ / ScriptLimits::work_per_ms;
  if (call_started_ms_ && spent_ms_ + now_ms - *call_started_ms_ > limit_ms) {
    overrun(join_text("the scripts ran for more than the limit of ", limit_ms / 1000,
                      " seconds in one tick", blame_for_work()));
  }
}

void Sandbox::set_fatal(std::string_view place, std::string_view cause) {
  fatal_ =
      std::make_exception_ptr(ScriptOverrun(in_folder(join_text(printable(place), ": ", cause))));
}

void Sandbox::overrun(std::string_view cause) {
  if (!fatal_) set_fatal(where(), cause);
  std::rethrow_exception(fatal_);
}

void Sandbox::overrun_work() {
  sample_work();
  overrun(join_text("the scripts did more than the limit of ", allowance_,
                    " units of work in one tick", blame_for_work()));
}

std::string Sandbox::out_of_memory() const {
  return join_text("the scripts need more than the limit of ", heap_limit_bytes >> 20,
                   " MiB of memory");
}

void Sandbox::sample_work() {
  if (const std::optional<ScriptFrame> frame = running_frame(lua()))
    work_samples_.take(*frame, work_left);
}

std::string Sandbox::blame_for_work() const {
  const std::string functions = work_samples_.text([this](const std::string& script) {
    const std::string* text = text_of_script(script);
    return text != nullptr ? *text : std::string_view();
  });
  return join_text(": is there a loop that never ends?",
                   functions.empty() ? "" : " The work went to ", functions);
}

}  // namespace sametick
