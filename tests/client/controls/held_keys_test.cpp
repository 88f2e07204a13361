#include "client/controls/held_keys.hpp"

#include <gtest/gtest.h>

namespace sametick::testing {
namespace {

using namespace std::chrono_literals;
using controls::Action;

/// A keyboard behind a terminal that reports no releases, on virtual time.
class Repeating : public ::testing::Test {
 protected:
  void press(char key) {
    const std::map<char, Action> actions{{'w', {Action::Type::move, {0, -1}}},
                                         {'a', {Action::Type::move, {-1, 0}}},
                                         {'d', {Action::Type::move, {1, 0}}},
                                         {' ', {Action::Type::button}}};
    keys.press({key}, actions.at(key), now);
  }

  /// Returns for how long the player stood still meanwhile.
  client::Duration pass(client::Duration time) {
    client::Duration still{};
    for (const client::Time end = now + time; now < end; now += 1ms)
      if (move() == Vec{}) still += 1ms;
    return still;
  }

  client::Duration hold(char key, client::Duration delay = 500ms) {
    press(key);
    client::Duration still = pass(delay);
    for (int repeat = 0; repeat < 10; ++repeat) {
      press(key);
      still += pass(33ms);
    }
    return still;
  }

  Vec move() { return keys.pushed(now).move; }

  controls::HeldKeys keys;
  client::Time now;
};

TEST_F(Repeating, AHeldKeyNeverStuttersAndStopsSoonAfterItIsLetGo) {
  for (const client::Duration delay : {250ms, 500ms, 660ms}) {
    keys = controls::HeldKeys();
    EXPECT_EQ(hold('d', delay), 0ms);
    EXPECT_EQ(move(), (Vec{1, 0}));
    pass(100ms);
    EXPECT_EQ(move(), Vec{});
  }
}

TEST_F(Repeating, ATapIsAGentleStepThatGetsShorterOnceTheDelayIsKnown) {
  press('d');
  EXPECT_GT(move().x, 0.5_fx);
  EXPECT_LT(move().x, 0.6_fx);
  EXPECT_EQ(1s - pass(1s), 740ms);
  hold('d', 250ms);
  pass(1s);
  press('d');
  EXPECT_EQ(1s - pass(1s), 330ms);
}

TEST_F(Repeating, ASecondDirectionGivesADiagonalAndTheOppositeTurnsRound) {
  hold('w');
  EXPECT_EQ(hold('d'), 0ms);
  EXPECT_EQ(move(), normalized({1, -1}));
  hold('a');
  EXPECT_EQ(move(), (Vec{-1, 0}));
}

TEST_F(Repeating, AKeyThatWasLetGoFirstIsNotCarried) {
  hold('w');
  pass(50ms);
  hold('d');
  EXPECT_EQ(move(), (Vec{1, 0}));
}

TEST_F(Repeating, TwoKeysThatGoDownTogetherGiveADiagonal) {
  press('w');
  pass(30ms);
  hold('d');
  EXPECT_EQ(move(), normalized({1, -1}));
  pass(100ms);
  EXPECT_EQ(move(), Vec{});
}

TEST_F(Repeating, OneMovesWhileFiringAndFiresWhileMoving) {
  hold('d');
  EXPECT_EQ(hold(' '), 0ms);
  EXPECT_EQ(keys.pushed(now).buttons, 1);
  hold('a');
  EXPECT_EQ(keys.pushed(now).buttons, 1);
  EXPECT_EQ(move(), (Vec{-1, 0}));
  pass(100ms);
  EXPECT_EQ(keys.pushed(now).buttons, 0);
}

TEST_F(Repeating, ATappedButtonIsNotHeld) {
  press(' ');
  EXPECT_EQ(keys.pushed(now).buttons, 0);
  hold('d');
  EXPECT_EQ(keys.pushed(now).buttons, 0);
}

TEST(HeldKeys, WithReleasesAKeyHoldsExactlyAndTheNewerOfTwoOppositesWins) {
  controls::HeldKeys keys;
  const client::Time later = client::Time{} + 1h;
  keys.hold("d", {Action::Type::move, {1, 0}});
  keys.hold("a", {Action::Type::move, {-1, 0}});
  EXPECT_EQ(keys.pushed(later).move, (Vec{-1, 0}));
  keys.release("a");
  EXPECT_EQ(keys.pushed(later).move, (Vec{1, 0}));
  keys.release("d");
  EXPECT_EQ(keys.pushed(later).move, Vec{});
}

TEST(HeldKeys, AStickCountsWhileNoKeyDoesAndIsLetGoWithTheKeys) {
  controls::HeldKeys keys;
  keys.set_sticks({0.5_fx, 0}, {0, 1});
  EXPECT_EQ(keys.pushed({}).move, (Vec{0.5_fx, 0}));
  keys.hold("a", {Action::Type::move, {-1, 0}});
  EXPECT_EQ(keys.pushed({}).move, (Vec{-1, 0}));
  EXPECT_EQ(keys.pushed({}).aim, (Vec{0, 1}));
  keys.release_all();
  EXPECT_EQ(keys.pushed({}).move, Vec{});
  EXPECT_EQ(keys.pushed({}).aim, Vec{});
}

}  // namespace
}  // namespace sametick::testing
