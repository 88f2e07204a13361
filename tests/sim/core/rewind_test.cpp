#include <gtest/gtest.h>

#include <map>
#include <random>

#include <sametick/sim/saved_world.hpp>
#include <sametick/sim/world.hpp>

#include "sim/core/world_image.hpp"

namespace sametick::testing {
namespace {

Rules rewinding_rules(bool line_of_sight = false) {
  const Kind ball{.name = "ball", .body = Body{.bounce = 1}, .look = Look{}};
  Kind secret = ball.extended("secret");
  secret.audience = {Audience::Who::nobody};
  return {
      .kinds = {ball, secret}, .sight = 20, .lag_compensation = LagCompensation{12, line_of_sight}};
}

struct Range {
  explicit Range(const Rules& rules = rewinding_rules()) : world(rules) {
    world.set_map(64, 16);
    world.step(std::vector<Command>{Join{{}, "Ann"}, SetLag{{}, 6}});
    seat = world.seat({});
    world.control(seat, world.spawn("ball", {2, 2}));
    run(13);
  }
  /// It goes down at a tenth of a tile a tick.
  EntityId launch(const Name& kind, Vec from) {
    const EntityId id = world.spawn(kind, from);
    world.set_velocity(id, {0, 3});
    return id;
  }
  void run(int ticks) {
    for (; ticks > 0; --ticks) world.step();
  }
  double rewound(EntityId id) const {
    return (world.position(id) - world.position_seen_by(id, seat)).y.to_double();
  }

  World world;
  EntityId seat;
};

TEST(Rewind, GoesBackByThePlayersLagAndNoFurtherThanTheRulesAllow) {
  Range range;
  const EntityId ball = range.launch("ball", {10, 1});
  range.run(30);
  for (const auto& [lag, tiles] :
       {std::pair(6.0_fx, 0.6), {2.5_fx, 0.25}, {0, 0}, {200, 1.2}, {-3, 0}}) {
    range.world.step(std::vector<Command>{SetLag{{}, lag}});
    EXPECT_NEAR(range.rewound(ball), tiles, 0.02);
  }
  EXPECT_EQ(range.world.position_seen_by(ball, ball), range.world.position(ball));
}

TEST(Rewind, CrossesNoTeleportDeathOrHiding) {
  using Change = std::function<void(World&, EntityId)>;
  for (const Change& change :
       std::vector<Change>{[](World& world, EntityId id) { world.teleport(id, {12, 2}); },
                           [](World& world, EntityId id) {
                             world.set_active(id, false), world.set_active(id, true);
                           },
                           [](World& world, EntityId id) {
                             world.set_visible(id, false), world.set_visible(id, true);
                           },
                           [](World& world, EntityId) {
                             world.teleport(world.controlled_by(world.seat({})), {3, 3});
                           },
                           [](World& world, EntityId) {
                             world.control(world.seat({}), world.spawn("ball", {4, 4}));
                           }}) {
    Range range;
    const EntityId ball = range.launch("ball", {10, 1});
    range.run(20);
    change(range.world, ball);
    range.run(5);
    EXPECT_EQ(range.rewound(ball), 0);
    range.run(2);
    EXPECT_NEAR(range.rewound(ball), 0.6, 0.02);
    const Vec seen = range.world.position_seen_by(ball, range.seat);
    range.world.destroy(ball);
    EXPECT_EQ(range.world.nearest(seen, 1, {.seen_by = range.seat}), EntityId{});
  }
}

TEST(Rewind, LeavesWhatThePlayerWasNotSentInThePresent) {
  Range range(rewinding_rules(true));
  for (int y = 6; y < 16; ++y) range.world.set_tile({4, y}, "wall");
  const EntityId plain = range.launch("ball", {10, 1});
  const EntityId hidden = range.launch("ball", {12, 1});
  range.world.set_visible(hidden, false);
  const std::array unsent{hidden, range.launch("secret", {14, 1}), range.launch("ball", {40, 1}),
                          range.launch("ball", {6, 12})};
  range.run(15);
  EXPECT_NEAR(range.rewound(plain), 0.6, 0.02);
  for (const EntityId id : unsent) EXPECT_EQ(range.rewound(id), 0);
}

TEST(Rewind, QueriesAgreeWithAPlainLogOfPositionsAcrossSaves) {
  Range range;
  World& world = range.world;
  std::mt19937 dice(1);
  const auto draw = [&](int most) {
    return Fixed::from_raw(static_cast<int>(dice() % static_cast<unsigned>(most << 16)));
  };
  std::vector<EntityId> balls;
  while (balls.size() < 60) {
    balls.push_back(world.spawn("ball", {3 + draw(10), 1 + draw(14)}));
    world.set_velocity(balls.back(), {draw(40) - 20, draw(40) - 20});
  }
  world.set_sight(range.seat, 200);
  World resumed(rewinding_rules());
  resumed.load(world.save());
  std::vector<std::map<EntityId, Vec>> log;
  for (int tick = 0; tick < 120; ++tick) {
    const int lag = static_cast<int>(dice() % 13);
    const std::vector<Command> commands{SetLag{{}, lag}};
    world.step(commands);
    resumed.step(commands);
    ASSERT_EQ(resumed.save(), world.save());
    if (tick % 7 == 0) resumed.load(world.image());
    log.emplace_back();
    for (const EntityId id : balls) log.back()[id] = world.position(id);
    if (tick < 14) continue;
    for (const auto& [id, place] : log.rbegin()[lag]) {
      const Vec seen = world.position_seen_by(id, range.seat);
      ASSERT_TRUE(within(seen - place, 0.025_fx)) << tick;
      ASSERT_EQ(resumed.position_seen_by(id, range.seat), seen);
      const Filter filter{.seen_by = range.seat};
      ASSERT_EQ(std::ranges::count(world.in_circle(seen, 0.01_fx, filter), id), 1);
      ASSERT_EQ(world.nearest(seen, 1, filter), id);
      ASSERT_TRUE(world.cast_ray(seen, seen + Vec{0.01_fx, 0}, filter).value().entity);
    }
  }
}

TEST(Rewind, ALongHistoryIsSavedAndAGameWithoutOneSavesNoneAndSaysSo) {
  Rules rules = rewinding_rules();
  rules.kinds[0].body.reset();
  Range range(rules);
  EntityId last;
  for (int count = 0; count < 2000; ++count) last = range.launch("ball", {10, 1});
  range.run(15);
  const WorldImage image = range.world.image();
  const auto keep_all = [](std::span<const std::uint8_t> /*piece*/) { FAIL(); };
  range.world.load(read_image(write_image(image, nullptr, SIZE_MAX, keep_all), nullptr));
  EXPECT_NEAR(range.rewound(last), 0.6, 0.02);

  rules.lag_compensation.reset();
  World plain(rules);
  plain.load(image);
  EXPECT_EQ(plain.checksum(), image.checksum);
  EXPECT_EQ(plain.save().fields.size() + 1, image.fields.size());
  EXPECT_THROW(plain.position_seen_by(last, range.seat), Error);
}

}  // namespace
}  // namespace sametick::testing
