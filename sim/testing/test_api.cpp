#include "sim/testing/test_api.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_kept_events = 100'000;

/// Numbers and vecs need only be within a tolerance; lists are compared item by item.
bool agrees(const Value& actual, const Value& expected, Fixed tolerance) {
  if (actual == expected) return true;
  const std::optional<double> number = number_in(actual);
  if (const std::optional<double> wanted = number_in(expected); number && wanted)
    return std::abs(*number - *wanted) <= tolerance.to_double();
  if (actual.type() == Type::map && is_container(expected)) {
    return agrees(pairs_of_map(actual), pairs_of_map(conform(expected, {.type = Type::map})),
                  tolerance);
  }
  if (actual.type() == Type::name && expected.type() == Type::text)
    return actual.name().view() == expected.text();
  if (actual.type() != expected.type()) return false;
  if (actual.type() == Type::vector) return within(actual.vector() - expected.vector(), tolerance);
  return actual.type() == Type::list &&
         std::equal(actual.list().begin(), actual.list().end(), expected.list().begin(),
                    expected.list().end(),
                    [&](const Value& a, const Value& b) { return agrees(a, b, tolerance); });
}

}  // namespace

void load_test_file(Sandbox& sandbox, const std::string& path, std::string text,
                    std::span<const NativeEntry> functions, void* owner) {
  lua_State* lua = sandbox.lua();
  lua_newtable(lua);
  for (const NativeEntry& entry : functions) {
    lua_pushlightuserdata(lua, owner);
    lua_pushcclosure(lua, entry.function, 1);
    lua_setfield(lua, -2, entry.name);
  }
  ScriptContext* context = std::exchange(sandbox.context, nullptr);
  sandbox.load_test(path, std::move(text));
  sandbox.context = context;
}

std::optional<std::string> why_check_fails(Sandbox& sandbox, int function) try {
  lua_State* lua = sandbox.lua();
  lua_settop(lua, 0);
  sandbox.push_kept(function);
  sandbox.call(0, LUA_MULTRET);
  std::optional<std::string> cause;
  if (lua_gettop(lua) > 0 && lua_toboolean(lua, 1) == 0)
    cause = "it returned " + plain_text(lua, 1);
  lua_settop(lua, 0);
  return cause;
} catch (const Error& error) {
  return error.what();
}

std::string read_invariant_name(lua_State* lua) {
  if (Sandbox::of(lua).phase() == Sandbox::Phase::running)
    fail("an invariant is declared at the top of a file, and not inside a function");
  const std::string_view name = text_at(lua, 1, "the name");
  if (!lua_isfunction(lua, 2)) refuse_value(lua, 2, "the check", "a function");
  return std::string(name);
}

void EventLog::add(const Report& report) {
  for (const Event& event : report.events) {
    if (events_.size() < max_kept_events) {
      events_.emplace_back(report.tick, event);
    } else {
      dropped_.insert(event.name);
    }
  }
}

int EventLog::push(lua_State* lua) const {
  const Name name = name_at(lua, 1, "the event");
  const ScriptContext& context = context_of(lua);
  const EntityId viewer = entity_or_nil_at(lua, 2, "the player");
  std::vector<std::string> known;
  known.reserve(context.game.presentation.events.size());
  for (const EventLook& look : context.game.presentation.events) known.push_back(look.name.str());
  if (std::find(known.begin(), known.end(), name.view()) == known.end())
    fail("the game declares no event ", quote(name.view()), suggest(name.view(), known));
  if (dropped_.contains(name)) fail("only the first ", max_kept_events, " events are kept");
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const auto& [tick, event] : events_) {
    if (event.name != name ||
        (viewer && !context.world.in_audience(viewer, event.audience, event.subject)))
      continue;
    lua_newtable(lua);
    std::vector<Field> fields{{"tick", tick.count},
                              {"at", event.position ? *event.position : Value{}}};
    fields.insert(fields.end(), event.fields.begin(), event.fields.end());
    for (const Field& field : fields) {
      push_value(lua, field.value);
      lua_setfield(lua, -2, field.name.str().c_str());
    }
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int expect_value(lua_State* lua) {
  const std::int64_t tick = world_of(lua).tick().count;
  if (lua_gettop(lua) < 2) {
    if (lua_toboolean(lua, 1) == 0)
      fail("at tick ", tick, ", expected a true value, got ", describe_value(lua, 1));
    return 0;
  }
  const Value actual = value_at(lua, 1);
  const Value expected = value_at(lua, 2);
  const Fixed tolerance = lua_isnoneornil(lua, 3) ? 0 : fixed_at(lua, 3, "the tolerance");
  if (agrees(actual, expected, tolerance)) return 0;
  const auto text = [](const Value& value) { return value.is_set() ? to_string(value) : "nil"; };
  fail("at tick ", tick, ", expected ", text(expected),
       tolerance > 0 ? join_text(" within ", to_string(tolerance)) : "", ", got ", text(actual));
}

}  // namespace sametick
