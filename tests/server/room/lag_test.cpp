#include "server/room/lag.hpp"

#include <gtest/gtest.h>

#include <iostream>

#include "sim/content/map/text_map.hpp"
#include "tests/rig/rig.hpp"

namespace sametick::testing {
namespace {

/// A target that strafes as a marine of `arena` can, ten tiles from whoever shoots at it.
Match shooting_range(const std::string& max_rewind) {
  const std::string script = "game.about { api = 1, max_rewind = " + max_rewind + R"( }
    game.button("fire", { keys = "space" })
    game.kind("target", { look = { glyph = "T" }, body = { radius = 0.4 },
      controller = { top_speed = 7, acceleration = 70 },
      think = function(self)
        local y = self.position.y
        if y < 3 or y > 17 then self.move = vec(0, y < 3 and 1 or -1)
        elseif math.random(15) == 1 then self.move = -self.move end
      end })
    game.kind("gunner", { look = { glyph = "@" }, think = function(self)
      if not self:pressed("fire") then return end
      local _, hit = world.ray(self, self.position + self.aim * 20, { seen_by = self })
      match.shots, match.hits = match.shots + 1, match.hits + (hit and 1 or 0)
    end })
    game.match { states = { shots = 0, hits = 0 },
      on_round = function() world.spawn("target", vec(12, 2)) end }
    game.player { on_round = function(player) player:spawn("gunner", vec(2, 10)) end })";
  std::string rows;
  for (int row = 0; row < 20; ++row) rows += std::string(16, '.') + '\n';
  const auto map = std::make_shared<const Map>(parse_text_map(rows, {.name = "range"}));
  return {{.source = {.scripts = {{"game.lua", script}}}, .map_names = {"range"}},
          {.maps = [map](const std::string& /*name*/) { return map; }}};
}

/// The share of hits by a client that draws 60 frames a second, and aims at what it has drawn.
double hit_rate(const std::string& max_rewind, std::chrono::milliseconds round_trip) {
  constexpr int shots = 200;
  Rig rig(shooting_range(max_rewind));
  Rig::Peer& ada = rig.join({}, {.delay = round_trip / 2, .jitter = 10ms, .loss = 0.05});
  rig.run_for(3s);
  const EntityId target = rig.world().entities("target").front();
  for (int frame = 0; frame < 23 * shots; ++frame) {
    rig.run_for(16'667us);
    const shown::View& view = ada->frame(rig.now);
    Input input{.buttons = static_cast<std::uint16_t>(frame % 23 == 0 ? 1 : 0)};
    input.set_aim(view.find(target)->position - view.find(view.you)->position);
    if (frame % 23 == 0 || frame % 23 == 6) ada->set_input(input);
  }
  rig.run_for(1s);
  EXPECT_EQ(rig.world().get(rig.world().match(), "shots"), Value(shots));
  return static_cast<double>(rig.world().get(rig.world().match(), "hits").integer()) / shots;
}

TEST(LagCompensation, AClientThatAimsAtWhatItDrawsHitsAtAnyRoundTrip) {
  for (const auto round_trip : {0ms, 50ms, 100ms, 150ms, 200ms}) {
    const double with = hit_rate("0.4", round_trip);
    const double without = hit_rate("0", round_trip);
    std::cout << round_trip.count() << " ms: " << with << ", and " << without << " without\n";
    EXPECT_GE(with, 0.95);
    EXPECT_LT(without, 0.7);
  }
}

TEST(LagCompensation, AClientThatLiesGetsNoMoreThanItsRoundTripOrTheGameAllows) {
  for (const auto& [max_rewind, most_s] : {std::pair("1", 0.28), {"0.15", 0.15}}) {
    Rig rig(shooting_range(max_rewind));
    Rig::Peer& ada = rig.join({}, {.delay = 50ms});
    rig.run_for(1s);
    // It goes on reporting this moment, as it draws no other.
    ada->frame(rig.now);
    rig.run_for(3s);
    ada->set_input({.buttons = 1});
    rig.run_for(1s);
    EXPECT_NEAR(rig.world().player(rig.seat(ada)).lag.to_double() / 30, most_s, 0.02);
  }
  EXPECT_EQ(server::plausible_lag(0.1_fx, {.round_trip = 200ms}, 30), 5);
}

TEST(LagCompensation, AClientThatReportsNoMomentGetsAnEstimateNearWhatOthersReport) {
  Rig rig(shooting_range("1"));
  Rig::Peer& silent = rig.join({.name = "Old"}, {.delay = 75ms});
  Rig::Peer& drawing = rig.join({.name = "New"}, {.delay = 75ms});
  for (int frame = 0; frame < 300; ++frame) {
    rig.run_for(16'667us);
    drawing->frame(rig.now);
  }
  for (Rig::Peer* peer : {&silent, &drawing}) (*peer)->set_input({.buttons = 1});
  rig.run_for(150ms);
  const auto lag = [&](Rig::Peer& peer) {
    return rig.world().player(rig.seat(peer)).lag.to_double();
  };
  EXPECT_GT(lag(drawing), 4.5);
  EXPECT_NEAR(lag(silent), lag(drawing), 0.75);
}

TEST(LagCompensation, AGameThatDoesNotAskGetsNoCommandAndItsClientsReportNothing) {
  std::size_t lags = 0;
  std::size_t others = 0;
  const auto count = [&](const Match& /*match*/, std::span<const Command> commands,
                         const Report& /*report*/) {
    for (const Command& command : commands)
      ++(std::holds_alternative<SetLag>(command) ? lags : others);
  };
  Rig rig(Yard{}.start(), {}, {.on_step = count});
  Rig::Peer& ada = rig.join({}, {.delay = 75ms});
  ada->frame(rig.now);
  ada->set_input({.buttons = 1});
  rig.run_for(1s);
  EXPECT_FALSE(ada->game().compensates_lag);
  EXPECT_EQ(lags, 0U);
  EXPECT_GT(others, 0U);
}

}  // namespace
}  // namespace sametick::testing
