// Ten thousand thinkers in every tick: in Lua, in C++, and in Lua with no engine round it. And
// the cost of each way in which a script reaches the world.

#include <fmt/format.h>

#include <sametick/sim/world.hpp>

#include "base/text/message.hpp"
#include "server/commands/console_host.hpp"
#include "tests/bench/lua_floor.hpp"
#include "tests/bench/scenes.hpp"

namespace sametick::bench {
namespace {

constexpr int thinker_count = 10'000;

/// Each thinker counts, and turns round twice a second.
constexpr std::string_view thinkers_script = R"(
game.about { api = 1, title = "Thinkers", tick_rate = 60, maps = { "yard" } }
game.map("yard", function() return { ("."):rep(64) } end)
game.kind("pacer", {
  states = { age = 0 },
  think = function(self)
    local age = self.age + 1
    self.age = age
    if age % 30 == 0 then self.velocity = -self.velocity end
  end,
})
)";

void spawn_pacers(World& world) {
  for (int i = 0; i < thinker_count; ++i)
    world.set_velocity(world.spawn("pacer", {32, 0.5_fx}), {4, 0});
}

void check_pacers(const World& world, std::int64_t age) {
  for (const EntityId id : world.entities("pacer")) {
    if (world.get(id, "age").integer() != age) fail("a thinker has missed its turn");
  }
  if (world.count("pacer") != thinker_count) fail("a thinker is missing");
}

class LuaThinkers final : public Runner {
 public:
  LuaThinkers()
      : match_({.source = {.scripts = {{"game.lua", std::string(thinkers_script)}}}},
               console_host()) {
    match_.step();
    spawn_pacers(match_.world());
  }

  void tick() override { match_.step(); }
  void check() override { check_pacers(match_.world(), match_.world().tick().count - 1); }

 private:
  Match match_;
};

class NativeThinkers final : public Runner {
 public:
  NativeThinkers()
      : world_({.tick_rate = 60,
                .functions = {{"pace", pace}},
                .kinds = {{.name = "pacer",
                           .states = {{.name = "age", .type = Type::integer, .initial = 0}},
                           .thinker = {"pace"}}}}) {
    spawn_pacers(world_);
  }

  void tick() override { world_.step(); }
  void check() override { check_pacers(world_, world_.tick().count); }

 private:
  static void pace(World& world, const Call& call) {
    static constexpr Name age_name = "age";
    const std::int64_t age = world.get(call.self, age_name).integer() + 1;
    world.set(call.self, age_name, age);
    if (age % 30 == 0) world.set_velocity(call.self, -world.velocity(call.self));
  }

  World world_;
};

/// One entity, whose thinker runs a statement this many times.
constexpr int access_repeats = 10'000;

class LuaAccess final : public Runner {
 public:
  explicit LuaAccess(std::string_view statement)
      : match_({.source = {.scripts = {{"game.lua", join_text(R"(
game.about { api = 1, title = "Access", maps = { "yard" } }
game.map("yard", function() return { "..." } end)
local colors, keyed = { "red", "blue" }, {}
for i = 1, 100 do keyed["key " .. i] = i end
game.kind("thing", {
  look = { glyph = "x" },
  states = {
    age = 0,
    items = { type = "list", of = "integer" },
    few = { of = { fields = { uses = 0 } } },
    many = { of = { fields = { uses = 0 } }, max_length = 1000 },
  },
  on_spawn = function(self)
    local items = {}
    for i = 1, 100 do items[i] = i end
    self.items = items
    for i = 1, 1000 do self.many[i] = {} end
    for i = 1, 10 do self.few[i] = {} end
  end,
  think = function(self)
    local found
    for i = 1, )",
                                                              access_repeats, " do ", statement,
                                                              " end end })")}}}},
               console_host()) {
    match_.step();
    match_.world().spawn("thing", {1, 0.5_fx});
  }

  void tick() override {
    const Report& report = match_.step();
    if (!report.faults.empty()) fail(describe(report.faults.front(), match_.world()));
  }
  void check() override {}

 private:
  Match match_;
};

void report_access_costs() {
  constexpr std::string_view plain_read = "found = self.age";
  constexpr std::string_view plain_write = "self.age = i";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> accesses{{
      {"found = self.look.color", plain_read},
      {"found = self.items[50]", plain_read},
      {"found = self.position", plain_read},
      {"found = next(keyed, found)", plain_read},
      {"self.look.color = colors[i % 2 + 1]", plain_write},
      {"self.items[50] = i", plain_write},
      {"self.few[5].uses = i", plain_write},
      {"self.many[500].uses = i", "self.few[5].uses = i"},
  }};
  fmt::print("lua-access: one access from Lua, beside that of a plain state\n");
  for (const auto& access : accesses) {
    const Result result =
        measure({.ours = [&] { return std::make_unique<LuaAccess>(access.first); },
                 .peers = {{"", [&] { return std::make_unique<LuaAccess>(access.second); }}},
                 .warm_up_ticks = 3,
                 .ticks_per_round = 2});
    fmt::print("  {:<38}{:6.0f} ns, {:.1f} times `{}`\n", access.first,
               result.ours.median_ns / access_repeats,
               result.ours.median_ns / result.theirs.median_ns, access.second);
  }
}

}  // namespace

void add_thinker_scenes(std::vector<Scene>& scenes) {
  const auto in_lua = [] { return std::make_unique<LuaThinkers>(); };
  scenes.push_back({.name = "lua-10k",
                    .ours = in_lua,
                    .peers = {{"Sametick, the same thinker in C++",
                               [] { return std::make_unique<NativeThinkers>(); }}},
                    .warm_up_ticks = 10,
                    .ticks_per_round = 6});
  scenes.push_back({.name = "lua-10k-floor",
                    .ours = in_lua,
                    .peers = {{"the same script through Lua's C API",
                               [] { return lua_floor(thinkers_script, thinker_count); }}},
                    .warm_up_ticks = 10,
                    .ticks_per_round = 30});
  scenes.push_back({.name = "lua-access", .report = report_access_costs});
}

}  // namespace sametick::bench
