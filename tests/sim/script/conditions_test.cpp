#include "sim/screen/viewer.hpp"
#include "tests/sim/script/script_rig.hpp"

namespace sametick::testing {
namespace {

ScriptRig game_with(const std::string& field, const std::string& condition) {
  return ScriptRig(R"(
    game.match { states = { whole = 3, part = 0.1, late = 100000.5, word = "red", flag = false } }
    game.hud { { text = "shown", )" +
                   field + " = \"" + condition + "\" } }");
}

bool is_shown(const std::string& field, const std::string& condition) {
  ScriptRig rig = game_with(field, condition);
  Match match = rig.start();
  match.step();
  return screen::Viewer{.world = match.world()}.shows(match.presentation().hud.at(0).shown);
}

TEST(Conditions, AComparisonHoldsAsItWouldInLuaAndUnlessIsItsOpposite) {
  const std::vector<std::pair<std::string, bool>> cases{
      {"match.whole == 3", true},       {"match.whole == 3.0", true},
      {"match.whole ~= 3", false},      {"match.whole < 3", false},
      {"match.whole <= 3", true},       {"match.whole > 2.5", true},
      {"match.whole >= 3.5", false},    {"match.whole > -4", true},
      {"match.part == 0.1", true},      {"match.part < 1e-2", false},
      {"match.late == 100000.5", true}, {"match.late > 100000.25", true},
      {"match.late > 1e6", false},      {"match.part < match.whole", true},
      {"match.word == 'red'", true},    {"match.word ~= 'red'", false},
      {"match.flag == false", true},    {"match.flag == true", false}};
  for (const auto& [condition, wanted] : cases) {
    EXPECT_EQ(is_shown("when", condition), wanted) << condition;
    EXPECT_EQ(is_shown("unless", condition), !wanted) << condition;
  }
}

TEST(Conditions, AWrongComparisonNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"match.whole = 3", "a comparison takes =="},
      {"match.word == red", R"("red" is no reference, number)"},
      {"match.part < 0,5", R"("0,5" is no reference, number)"},
      {"match.part < nan", R"("nan" is no reference, number)"},
      {"match.part < 1e999", "a number must be between"}};
  for (const auto& [condition, cause] : mistakes)
    EXPECT_TRUE(holds(game_with("when", condition).problems(), cause));
}

}  // namespace
}  // namespace sametick::testing
