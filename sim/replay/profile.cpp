#include "sim/replay/profile.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick::replay {
namespace {

constexpr std::size_t phase_count = static_cast<std::size_t>(TickPhase::report) + 1;

/// A script, and one of its lines.
using Place = std::pair<std::string, int>;

class CallCounter final : public ScriptObserver {
 public:
  Interests interests() const override { return {.calls = true}; }
  void on_call(std::string_view script, std::size_t function) override {
    auto found = calls.find(script);
    if (found == calls.end()) found = calls.try_emplace(std::string(script)).first;
    if (function >= found->second.size()) found->second.resize(function + 1);
    ++found->second[function];
  }

  std::map<std::string, std::vector<std::uint64_t>, std::less<>> calls;
};

/// Times phases and calls of scripts exactly. Within a call it charges the running line with the
/// scripts' time since the last sample, once that has passed a few microseconds.
class Sampler final : public WorldObserver, public ScriptObserver {
 public:
  struct LineTime {
    std::int64_t ns = 0;
    std::map<std::string, std::int64_t> by_native;
  };
  /// The functions on the stack, outermost first, and the engine's function that they have called.
  using Stack = std::tuple<TickPhase, std::vector<Place>, std::string>;

  explicit Sampler(const std::function<std::int64_t()>& clock) : clock_(clock) {}

  void begin_tick() {
    is_timing_ = true;
    tick_phase_ns = {};
    sampling_ns = 0;
    phase_ = TickPhase::commit;
    last_ns_ = clock_();
  }
  void end_tick() {
    charge();
    is_timing_ = false;
  }

  // A prime number of instructions keeps the samples out of step with loops.
  Interests interests() const override { return {.instructions = 61}; }
  void begin_phase(TickPhase phase) override {
    if (!is_timing_) return;
    charge();
    phase_ = phase;
  }
  void begin_script() override {
    if (!is_timing_) return;
    charge();
    ++depth_;
  }
  void end_script(const Sandbox& sandbox, int function) override {
    if (!is_timing_) return;
    charge();
    if (--depth_ > 0 || unsampled_ns_ < interval_ns_) return;
    if (const auto start = frame_of_function(sandbox.lua(), function)) sample({&*start, 1});
  }
  void after_native(const Sandbox& sandbox) override {
    constexpr std::size_t most_frames = 64;
    if (!is_timing_) return;
    charge();
    if (unsampled_ns_ >= interval_ns_) sample(call_stack(sandbox.lua(), most_frames));
  }

  std::array<std::int64_t, phase_count> tick_phase_ns{};
  std::array<std::int64_t, phase_count> script_ns{};
  /// What samples have taken in this tick.
  std::int64_t sampling_ns = 0;
  std::map<Place, LineTime> lines;
  std::map<Stack, std::int64_t> stacks;

 private:
  void charge() {
    const std::int64_t now_ns = clock_();
    const std::int64_t passed_ns = now_ns - std::exchange(last_ns_, now_ns);
    tick_phase_ns.at(static_cast<std::size_t>(phase_)) += passed_ns;
    if (depth_ == 0) return;
    script_ns.at(static_cast<std::size_t>(phase_)) += passed_ns;
    unsampled_ns_ += passed_ns;
  }

  void sample(std::span<const ScriptFrame> frames) {
    const auto running = std::ranges::find_if(frames, [](const auto& f) { return f.line != 0; });
    if (running == frames.end()) return;
    const std::int64_t ns = std::exchange(unsampled_ns_, 0);
    // Reading or writing a field is no call to a script's author.
    std::string_view native = frames.front().native_name;
    if (native == "index" || native == "newindex" || native == "?") native = {};
    std::vector<Place> functions;
    for (const ScriptFrame& frame : std::views::reverse(frames)) {
      if (frame.line != 0) functions.emplace_back(frame.script, frame.function_line);
    }
    stacks[{phase_, std::move(functions), std::string(native)}] += ns;
    LineTime& line = lines[{std::string(running->script), running->line}];
    line.ns += ns;
    line.by_native[std::string(native)] += ns;

    // The interval wanders between 2 and 10 microseconds, so that no loop keeps step with it.
    interval_ns_ = 2000 + (interval_ns_ * 7 + 13) % 8009;
    const std::int64_t now_ns = clock_();
    sampling_ns += now_ns - std::exchange(last_ns_, now_ns);
  }

  const std::function<std::int64_t()>& clock_;
  bool is_timing_ = false;
  TickPhase phase_{};
  int depth_ = 0;
  std::int64_t last_ns_ = 0;
  std::int64_t unsampled_ns_ = 0;
  std::int64_t interval_ns_ = 0;
};

class ProfileRun {
 public:
  ProfileRun(const Recording& recording, const ProfileOptions& options)
      : recording_(recording), options_(options), sampler_(options.steady_ns) {}

  Profile run() {
    count_calls();
    measure();
    add_stacks();
    for (const auto& [place, function] : functions_) {
      if (function.calls > 0 || function.total_ns > 0) profile_.functions.push_back(function);
    }
    for (const auto& [place, time] : sampler_.lines) {
      const auto native = std::ranges::max_element(time.by_native, {},
                                                   [](const auto& each) { return each.second; });
      profile_.lines.push_back({place.first, place.second, time.ns, native->first});
    }
    std::ranges::sort(profile_.phases, std::greater(), &Profile::Phase::ns);
    std::ranges::sort(profile_.functions, std::greater(), [](const Profile::Function& each) {
      return std::pair(each.own_ns, each.calls);
    });
    std::ranges::sort(profile_.lines, std::greater(), &Profile::Line::ns);
    return std::move(profile_);
  }

 private:
  Playback before_first_tick(WorldObserver* world, ScriptObserver* scripts) const {
    PlaybackOptions options = options_.playback;
    options.host.world_observer = world;
    options.host.script_observer = scripts;
    options.start = options_.first + -1;
    Playback playback(recording_, options);
    playback.seek(options.start);
    return playback;
  }

  /// Calls `run` with a function that runs the next tick, for each tick.
  template <typename Run>
  void for_each_tick(Playback& playback, Run run) try {
    while (playback.tick() < options_.last && !playback.at_end()) {
      run([&] { playback.step(); });
      if (options_.progress) options_.progress(playback.tick());
    }
    if (playback.tick() < options_.last && playback.has_fatal_tick())
      run([&] { playback.step_fatal_tick(); });
  } catch (const ScriptOverrun& overrun) {
    profile_.overrun = printable(overrun.what());
  }

  void count_calls() {
    CallCounter counter;
    Playback playback = before_first_tick(nullptr, &counter);
    counter.calls.clear();
    for_each_tick(playback, [](const auto& step) { step(); });
    Sandbox& sandbox = playback.match().sandbox();
    for (const auto& [script, calls] : counter.calls) {
      const std::vector<CompiledScript::Function>& compiled = sandbox.compiled(script).functions();
      for (std::size_t index = 0; index < compiled.size(); ++index) {
        const auto line = static_cast<int>(compiled[index].prototype->first_line);
        Profile::Function& function = functions_[{script, line}];
        function = {function_name_at(*sandbox.text_of_script(script), line), script, line,
                    function.calls + (index < calls.size() ? calls[index] : 0)};
      }
    }
  }

  void measure() {
    Playback playback = before_first_tick(&sampler_, &sampler_);
    for (std::size_t phase = 0; phase < phase_count; ++phase)
      profile_.phases.push_back({static_cast<TickPhase>(phase)});
    for_each_tick(playback, [&](const auto& step) {
      const std::int64_t start_ns = options_.cpu_ns();
      sampler_.begin_tick();
      try {
        step();
      } catch (const ScriptOverrun&) {
        end_tick(playback.world().tick(), start_ns);
        throw;
      }
      end_tick(playback.world().tick(), start_ns);
    });
    for (std::size_t phase = 0; phase < phase_count; ++phase)
      profile_.phases[phase].script_ns = sampler_.script_ns.at(phase);
  }

  void end_tick(Tick tick, std::int64_t start_ns) {
    sampler_.end_tick();
    const auto& by_phase = sampler_.tick_phase_ns;
    const std::int64_t ns = std::accumulate(by_phase.begin(), by_phase.end(), std::int64_t{0});
    ++profile_.ticks;
    profile_.ns += ns;
    for (std::size_t phase = 0; phase < phase_count; ++phase)
      profile_.phases[phase].ns += by_phase.at(phase);
    // A tick in which the thread had to wait for the processor is not a slow one.
    const Profile::SlowTick slow{
        tick, std::min(ns, options_.cpu_ns() - start_ns - sampler_.sampling_ns),
        static_cast<TickPhase>(std::ranges::max_element(by_phase) - by_phase.begin())};
    std::vector<Profile::SlowTick>& slowest = profile_.slowest;
    slowest.insert(
        std::ranges::upper_bound(slowest, slow.ns, std::greater(), &Profile::SlowTick::ns), slow);
    if (slowest.size() > Profile::most_slow_ticks) slowest.pop_back();
  }

  void add_stacks() {
    const auto frame_text = [](std::string_view name) {
      std::string text = printable(name);
      std::ranges::replace(text, ';', ',');
      return ";" + text;
    };
    for (const Profile::Phase& phase : profile_.phases)
      profile_.stacks[std::string(to_string(phase.phase))] = phase.ns - phase.script_ns;
    for (const auto& [stack, ns] : sampler_.stacks) {
      const auto& [phase, places, native] = stack;
      std::string text(to_string(phase));
      for (const Place& place : places)
        text += frame_text(join_text(functions_[place].name, " ", place.first, ":", place.second));
      profile_.stacks[native.empty() ? text : text + frame_text(native)] += ns;
      functions_[places.back()].own_ns += ns;
      for (const Place& place : std::set(places.begin(), places.end()))
        functions_[place].total_ns += ns;
    }
  }

  const Recording& recording_;
  const ProfileOptions& options_;
  Sampler sampler_;
  /// By where they start.
  std::map<Place, Profile::Function> functions_;
  Profile profile_;
};

}  // namespace

Profile profile(const Recording& recording, const ProfileOptions& options) {
  return ProfileRun(recording, options).run();
}

}  // namespace sametick::replay
