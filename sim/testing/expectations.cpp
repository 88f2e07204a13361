#include "sim/testing/expectations.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/api_names.hpp"
#include "sim/testing/test_api.hpp"

namespace sametick {

class Expectations::Run {
 public:
  Run(const MatchSetup& setup, const MatchHost& host, const std::string& path, std::string text)
      : copy_(setup, {.functions = host.functions, .cpu_time_ms = host.cpu_time_ms}) {
    sandbox_.services.print = host.print;
    load_test_file(sandbox_, path, std::move(text), functions(), this);
    if (!compared.all && compared.fields.empty() && compared.events.empty() && pending_.empty())
      fail(printable(path), ": it compares nothing and expects nothing, so it could never fail");
  }

  static std::array<NativeEntry, 4> functions() {
    return {{{"compare", native<declare_compared>},
             {"expectation", native<declare_expectation>},
             {"events", native<list_events>},
             {"expect", native<expect_value>}}};
  }

  void follow(const Match& match, const Report& report) {
    events_.add(report);
    check_those_at(report.tick, match);
  }

  std::vector<std::string> finish(const Match& match) {
    check_those_at(std::nullopt, match);
    for (const auto& [tick, expectation] : pending_)
      note(expectation, join_text("the recording does not run tick ", tick->count));
    return std::move(unmet_);
  }

  ComparedParts compared;

 private:
  static constexpr std::size_t max_expectations = 10'000;

  struct Expectation {
    std::string name;
    int function = 0;
  };

  static Run& of(lua_State* lua) {
    return *static_cast<Run*>(lua_touserdata(lua, lua_upvalueindex(1)));
  }

  static Run& loading(lua_State* lua) {
    if (Sandbox::of(lua).phase() == Sandbox::Phase::running)
      fail("this cannot be called from an expectation");
    return of(lua);
  }

  static int declare_compared(lua_State* lua) {
    ComparedParts& parts = loading(lua).compared;
    parts.all = false;
    const CopiedValue given = CopiedValue::at(lua, 1);
    Fields fields(given);
    for (const auto& [key, names] :
         {std::pair("fields", &parts.fields), std::pair("events", &parts.events)}) {
      const CopiedValue* list = fields[key];
      for (const CopiedValue& name :
           list != nullptr ? list->one_or_more() : std::span<const CopiedValue>())
        names->push_back(name.text());
    }
    fields.finish();
    return 0;
  }

  static int declare_expectation(lua_State* lua) {
    Run& run = loading(lua);
    if (run.pending_.size() == max_expectations)
      fail("a file can have at most ", max_expectations, " expectations");
    const std::string name(text_at(lua, 1, "the name"));
    const bool has_options = lua_gettop(lua) > 2;
    const CopiedValue options = has_options ? CopiedValue::at(lua, 2) : CopiedValue();
    Fields fields(options);
    std::optional<Tick> tick;
    if (const CopiedValue* given = fields["tick"])
      tick = {given->integer(1, std::numeric_limits<std::int64_t>::max())};
    fields.finish();
    run.pending_.emplace(tick,
                         Expectation{name, CopiedValue::at(lua, has_options ? 3 : 2).function()});
    return 0;
  }

  static int list_events(lua_State* lua) { return of(lua).events_.push(lua); }

  /// Checks the expectations of one tick or, without a tick, those of the end.
  void check_those_at(std::optional<Tick> tick, const Match& match) {
    const auto [first, last] = pending_.equal_range(tick);
    for (auto due = first; due != last; ++due) {
      copy_.load(match.save());
      try {
        sandbox_.renew_allowance();
        if (const auto cause = why_check_fails(sandbox_, due->second.function))
          note(due->second, *cause);
      } catch (const std::runtime_error& error) {
        note(due->second, error.what());
      }
    }
    pending_.erase(first, last);
  }

  void note(const Expectation& expectation, std::string_view cause) {
    unmet_.push_back(join_text(quote(expectation.name), " does not hold: ", printable(cause)));
  }

  Match copy_;
  Sandbox& sandbox_ = copy_.sandbox();
  std::multimap<std::optional<Tick>, Expectation> pending_;
  EventLog events_;
  std::vector<std::string> unmet_;
};

Expectations::Expectations(const MatchSetup& setup, const MatchHost& host, const std::string& path,
                           std::string text)
    : run_(std::make_unique<Run>(setup, host, path, std::move(text))) {}

Expectations::~Expectations() = default;

const ComparedParts& Expectations::compared() const { return run_->compared; }

void Expectations::follow(const Match& match, const Report& report) { run_->follow(match, report); }

std::vector<std::string> Expectations::finish(const Match& match) { return run_->finish(match); }

std::vector<std::string> expectation_api_names() {
  std::vector<std::string> names;
  names.reserve(Expectations::Run::functions().size());
  for (const NativeEntry& entry : Expectations::Run::functions()) names.emplace_back(entry.name);
  return names;
}

}  // namespace sametick
