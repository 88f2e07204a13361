#include "tests/sim/script/script_rig.hpp"

namespace sametick::testing {
namespace {

TEST(Determinism, PairsAndNextGoInTheOrderOfTheKeys) {
  const std::string table =
      "local t, s = { z = 1, a = 1, [true] = 1, [2.5] = 1, [10] = 1, [-1] = 1, [match] = 1, 'x' }, "
      "'' ";
  const std::string order = "-1 1 10 2.5 a z true entity 1 ";
  EXPECT_EQ(outcome_of(table + "for k in pairs(t) do s = s .. tostring(k) .. ' ' end print(s)"),
            order);
  EXPECT_EQ(
      outcome_of(table + "for k in next, t do s = s .. tostring(k) .. ' ' t[k] = nil end print(s)"),
      order);
  EXPECT_EQ(
      outcome_of("local t = { a = 1, b = 2, c = 3 } for k in pairs(t) do t.b = nil print(k) end"),
      "a\nc");
}

TEST(Determinism, KeysThatOnlyAnAddressCouldOrderAreRefused) {
  for (const std::string key : {"{}", "print", "vec(1, 2)"}) {
    EXPECT_TRUE(
        holds(outcome_of("pairs { [" + key + "] = 1 }"), "no order that is the same in every run"));
    EXPECT_TRUE(
        holds(outcome_of("next { [" + key + "] = 1 }"), "no order that is the same in every run"));
  }
}

TEST(Determinism, SortIsStableAndSurvivesAComparisonThatLies) {
  EXPECT_EQ(outcome_of(R"(
    local t = {}
    for i = 1, 500 do t[i] = { key = i * 7 % 5, place = i } end
    table.sort(t, function(a, b) return a.key < b.key end)
    for i = 2, #t do assert(t[i - 1].key < t[i].key or t[i - 1].key == t[i].key and t[i - 1].place < t[i].place) end
    local u = { 3, 1, 2, 5, 4 }
    table.sort(u, function() return true end)
    table.sort(u)
    print(#t, table.concat(u)))"),
            "500 12345");
}

TEST(Determinism, NoAddressIsEverShown) {
  EXPECT_EQ(
      outcome_of("print({}, print, tostring(function() end), ('%s %5s'):format({}, match.look))"),
      "table function function table  look");
  EXPECT_EQ(outcome_of("print(setmetatable({}, { __name = 'x' }), setmetatable({}, { __tostring = "
                       "function() return 'mine' end }))"),
            "table mine");
  EXPECT_TRUE(holds(outcome_of("print(('%d%% %-8p'):format(1, {}))"), "%p would show an address"));
  EXPECT_EQ(outcome_of("error({})"), "fault: demo/game.lua:1: an error was raised with a table");
}

TEST(Determinism, NanHasNoSign) {
  EXPECT_EQ(outcome_of("print(0 / 0, -(0 / 0), 1 / 0, 3.0, 1e100)"), "nan nan inf 3.0 1e+100");
  EXPECT_TRUE(holds(outcome_of("print(('%f'):format(0 / 0))"), "NaN cannot be formatted"));
  EXPECT_TRUE(holds(outcome_of("world.spawn('spawn', vec(0 / 0, 1))"),
                    "must be between -32768 and 32768, not nan"));
}

TEST(Determinism, MathRandomFollowsTheSeedAndIsSaved) {
  const auto draws = [](std::uint64_t seed, bool through_a_save) {
    ScriptRig rig("game.match { think = function() print(math.random(1 << 40)) end }");
    rig.setup.seed = seed;
    Match match = rig.start();
    match.step();
    Match restored = rig.start();
    restored.world().load(match.world().save());
    (through_a_save ? restored : match).step();
    return rig.printed;
  };
  ASSERT_EQ(draws(1, false).size(), 2U);
  EXPECT_EQ(draws(1, false), draws(1, true));
  EXPECT_NE(draws(1, false), draws(2, false));
}

TEST(Determinism, TrigonometryIsTheEnginesOwn) {
  EXPECT_EQ(outcome_of("print(math.sin(1) * 65536, math.cos(math.pi), math.atan(1, -1) / math.pi, "
                       "math.atan(-1) / math.pi)"),
            "55145.0 -1.0 0.75 -0.25");
}

TEST(Determinism, FinalizersAndWeakTablesCannotBeHad) {
  EXPECT_TRUE(
      holds(outcome_of("setmetatable({}, { __gc = print })"), "cannot have __gc or __mode"));
  EXPECT_TRUE(
      holds(outcome_of("setmetatable({}, { __mode = 'v' })"), "cannot have __gc or __mode"));
  EXPECT_EQ(outcome_of(R"(
    local t = setmetatable({ {} }, {})
    getmetatable(t).__mode = 'v'
    for _ = 1, 100000 do local _ = {} end
    print(t[1]))"),
            "table");
}

TEST(Determinism, ACaughtErrorDoesNotTellWhereTheGameLies) {
  EXPECT_EQ(outcome_of("print(select(2, pcall(tostring, setmetatable({}, { __tostring = function() "
                       "error('no') end }))))"),
            "game.lua:1: no");
}

TEST(Sandbox, FilesTheSystemBytecodeAndLibmCannotBeReached) {
  for (const std::string name :
       {"io", "os", "debug", "load", "loadfile", "dofile", "package", "coroutine", "collectgarbage",
        "rawset", "string.dump", "('').dump", "string.pack", "math.randomseed", "math.exp",
        "math.log", "math.tan", "math.asin", "math.acos"}) {
    EXPECT_TRUE(holds(outcome_of("print(" + name + ")"), "games do without it")) << name;
  }
  EXPECT_EQ(outcome_of("print(getmetatable(''), getmetatable(match), getmetatable(_G), "
                       "getmetatable(vec(0, 0)))"),
            "false false false false");
  EXPECT_TRUE(holds(ScriptRig("\x1bLua").problems(), "attempt to load a binary chunk"));
}

TEST(Sandbox, RequireStaysInsideTheGame) {
  ScriptRig rig("print(require 'lib.a', require 'lib/a', require 'lib')");
  rig.setup.source.scripts["lib/a.lua"] = "print 'once' return 7";
  rig.setup.source.scripts["lib/init.lua"] = "";
  rig.start();
  EXPECT_EQ(rig.printed,
            (std::vector<std::string>{"demo/lib/a.lua:1: once", "demo/game.lua:1: 7 7 true"}));
  for (const std::string name : {"../x", "/etc/passwd", "os"})
    EXPECT_TRUE(holds(ScriptRig("require '" + name + "'").problems(), "has no module"));
  EXPECT_TRUE(holds(ScriptRig("require 'game'").problems(), "requires itself"));
  EXPECT_TRUE(holds(outcome_of("require 'game'"), "first required after loading"));
}

TEST(Sandbox, SettingAGlobalAfterLoadingIsAnError) {
  EXPECT_TRUE(holds(outcome_of("score = 1"),
                    R"(demo/game.lua:1: the global "score" is set after loading)"));
  EXPECT_TRUE(holds(outcome_of("_G.score = score + 1", " score = 0"),
                    R"(the global "score" is set after loading)"));
  EXPECT_TRUE(
      holds(outcome_of("print(wrold)"), R"(there is no variable "wrold" (did you mean "world"?))"));
}

TEST(Sandbox, WhatAScriptPrintsStaysText) {
  EXPECT_EQ(outcome_of("print('\\27[2J\\n')"), "\\x1b[2J\\x0a");
  EXPECT_EQ(outcome_of("error('\\27[2J', 0)"), "fault: demo/game.lua:1: \\x1b[2J");
  ScriptRig rig("for _ = 1, 1000 do print 'again' end");
  rig.start();
  EXPECT_EQ(rig.printed.size(), 101U);
}

struct Runaway {
  const char* name;
  const char* code;
  const char* cause;
};

class Runaways : public ::testing::TestWithParam<Runaway> {};

TEST_P(Runaways, EndTheMatchAndCannotBeCaught) {
  const std::string code = GetParam().code;
  const std::string outcome =
      outcome_of("while true do xpcall(pcall, print, function() " + code + " end) end");
  EXPECT_TRUE(holds(outcome, "overrun: demo/game.lua:1: "));
  EXPECT_TRUE(holds(outcome, GetParam().cause));
  EXPECT_TRUE(holds(outcome_of(code), GetParam().cause));
}

constexpr const char* work = "units of work";
constexpr const char* memory = "64 MiB of memory";

INSTANTIATE_TEST_SUITE_P(
    Sandbox, Runaways,
    ::testing::Values(
        Runaway{"Loop", "while true do end", work},
        Runaway{"Recursion", "local function f() return 1 + f() end f()", "stack overflow"},
        Runaway{"RecursionThroughC", "local function f() ('x'):gsub('x', f) end f()",
                "stack overflow"},
        Runaway{"RecursionThroughText",
                "print(setmetatable({}, { __tostring = function(t) return tostring(t) end }))",
                "stack overflow"},
        Runaway{"GrowingTable", "local t = {} for i = 1, 1e9 do t[i] = i end", memory},
        Runaway{"HugeString", "local s = ('x'):rep(1 << 20) s:rep(1000)", memory},
        Runaway{"DoublingString", "local s = 'x' while true do s = s .. s end",
                "string is longer than the limit"},
        Runaway{"HoardOfNativeValues",
                "local t, s = {}, ('x'):rep(1 << 19) for i = 1, 1e9 do t[i] = "
                "tostring(setmetatable({}, { __tostring = function() return s .. i end })) end",
                memory},
        Runaway{"EmptyRepeat", "(''):rep(1 << 60)", work},
        Runaway{"Backtracking", "('a'):rep(60):find(('a*'):rep(20) .. 'b')", work},
        Runaway{"PlainSearch", "('a'):rep(1e6):find(('a'):rep(5e5) .. 'b', 1, true)", work},
        Runaway{"Substitution", "('a'):rep(1e5):gsub('.-b', '')", work},
        Runaway{"Move", "table.move({}, 1, 1 << 60, 2)", work},
        Runaway{"InsertWithAFalseLength",
                "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
                work},
        Runaway{"RemoveWithAFalseLength",
                "table.remove(setmetatable({}, { __len = function() return 1 << 60 end }), 1)",
                work},
        Runaway{"Concat", "table.concat({}, '', 1, 1 << 60)", work},
        Runaway{"LoopInAClosingHandler",
                "local _ <close> = setmetatable({}, { __close = function() while true do end end "
                "}) error('x')",
                work},
        Runaway{"Queries",
                "for _ = 1, 2000 do world.spawn('spawn', vec(1, 1)) end for _ = 1, 1e5 do "
                "world.nearest(vec(1, 1), 5) end",
                work}),
    [](const auto& each) { return each.param.name; });

TEST(Sandbox, TheHostsClockStopsWhatCannotBeCounted) {
  ScriptRig rig(in_first_round("local a, b = ('x'):rep(1e6), ('x'):rep(1e6) while a == b do end"));
  rig.host.cpu_time_ms = [now_ms = 0]() mutable { return now_ms += 100; };
  Match match = rig.start();
  try {
    match.step();
    FAIL() << "it went on";
  } catch (const ScriptOverrun& overrun) {
    EXPECT_TRUE(holds(overrun.what(), "more than the limit of 500 ms"));
  }
}

TEST(Sandbox, TheBudgetIsRenewedInEachTickAndAnOverrunEndsOnlyItsOwnMatch) {
  ScriptRig busy("game.match { think = function() for _ = 1, 15e6 do end end }");
  ScriptRig endless(in_first_round("while true do end"));
  Match healthy = busy.start();
  Match doomed = endless.start();
  EXPECT_THROW(doomed.step(), ScriptOverrun);
  for (int tick = 0; tick < 4; ++tick) EXPECT_TRUE(healthy.step().faults.empty());
  EXPECT_TRUE(holds(ScriptRig("while true do end").problems(),
                    "demo/game.lua:1: the scripts did more than the limit"));
}

std::string hidden_state_of(const std::string& locals, const std::string& code) {
  ScriptRig rig(locals + "\n" + in_first_round(code));
  rig.setup.source.scripts["lib.lua"] = "return { seen = {} }";
  Match match = rig.start();
  EXPECT_EQ(match.find_hidden_state(), std::nullopt);
  EXPECT_TRUE(match.step().faults.empty());
  return match.find_hidden_state().value_or("none");
}

TEST(HiddenState, IsReportedWithTheNameOfTheVariable) {
  EXPECT_TRUE(holds(hidden_state_of("local count = 0", "count = count + 1"),
                    R"(demo/game.lua:2: the variable "count" has changed)"));
  EXPECT_TRUE(holds(hidden_state_of("local cache = { deep = {} }", "cache.deep.last = 1"),
                    R"("cache.deep.last")"));
  EXPECT_TRUE(
      holds(hidden_state_of("local queue = { 1, 2 }", "table.remove(queue)"), R"("queue[2]")"));
  EXPECT_TRUE(holds(hidden_state_of("scores = {}", "scores[match] = 1"), R"("scores[entity 1]")"));
  EXPECT_TRUE(
      holds(hidden_state_of("require 'lib'", "require('lib').seen.x = true"), R"(seen.x")"));
  EXPECT_TRUE(holds(hidden_state_of("", "math.pi = 3"), R"("math.pi")"));
  EXPECT_TRUE(holds(hidden_state_of("local t = {}", "setmetatable(t, {})"), "getmetatable(t)"));
  EXPECT_TRUE(holds(hidden_state_of("local word = ('a b'):gmatch('%a')", "word()"), R"("word")"));
  EXPECT_TRUE(holds(hidden_state_of("local n = 1", "n = 1.0"), R"("n")"));
  EXPECT_TRUE(holds(hidden_state_of("local n = 0 local function bump() n = n + 1 end", "bump()"),
                    R"(demo/game.lua:1: the variable "n")"));
}

TEST(HiddenState, WhatIsOnlyReadOrIsPutBackIsNotReported) {
  EXPECT_EQ(
      hidden_state_of("local t = { nan = 0 / 0, [{}] = 1 } t.self = t", "t.x = t.nan t.x = nil"),
      "none");
}

}  // namespace
}  // namespace sametick::testing
