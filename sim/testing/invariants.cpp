#include "sim/testing/invariants.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/testing/test_api.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_invariants = 256;

int pass_over_scenario(lua_State* /*lua*/) { return 0; }

int refuse_in_invariant(lua_State* /*lua*/) {
  fail("an invariant only looks at the world, so this is for scenarios alone");
}

}  // namespace

Invariants::Invariants(Match& match, std::span<const TestScript> scripts)
    : match_(match), sandbox_(match.sandbox()) {
  if (scripts.empty()) return;
  const std::vector<std::string> names = scenario_api_names();
  std::vector<NativeEntry> functions;
  functions.reserve(names.size());
  for (const std::string& name : names) {
    functions.push_back({name.c_str(), name == "invariant"  ? native<declare>
                                       : name == "expect"   ? native<expect_value>
                                       : name == "scenario" ? native<pass_over_scenario>
                                                            : native<refuse_in_invariant>});
  }
  // A test's own code may change the game's modules as it loads.
  const WorldImage before = match.save();
  try {
    for (const TestScript& script : scripts)
      load_test_file(sandbox_, script.path, script.text, functions, this);
  } catch (const ScriptOverrun& overrun) {
    fail(overrun.what());
  }
  match.load(before);
}

int Invariants::declare(lua_State* lua) {
  auto& all = static_cast<Invariants*>(lua_touserdata(lua, lua_upvalueindex(1)))->invariants_;
  const std::string name = read_invariant_name(lua);
  if (all.size() == max_invariants) fail("a game can have at most ", max_invariants, " invariants");
  all.push_back({name, CopiedValue::at(lua, 2).function()});
  return 0;
}

std::vector<Invariants::Breach> Invariants::check() {
  std::vector<Breach> breaches;
  if (invariants_.empty()) return breaches;
  const World& world = match_.world();
  const std::uint64_t checksum = world.checksum();
  sandbox_.renew_allowance();
  for (const Invariant& invariant : invariants_) {
    const auto subject = [&] {
      return join_text("tick ", world.tick().count, ": the invariant ", quote(invariant.name));
    };
    try {
      if (const std::optional<std::string> cause = why_check_fails(sandbox_, invariant.function))
        breaches.push_back({invariant.name, join_text(subject(), " does not hold: ", *cause)});
    } catch (const ScriptOverrun& overrun) {
      fail(subject(), " was stopped: ", overrun.what());
    }
    if (world.checksum() != checksum)
      fail(subject(), " has changed the world, or drawn a random number; it may only look");
  }
  return breaches;
}

}  // namespace sametick
