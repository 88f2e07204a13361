#include "client/display/canvas.hpp"

#include <gmock/gmock.h>

#include "client/display/svg.hpp"

namespace sametick::display {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Canvas, APaneCutsOffWhatFallsOutsideIt) {
  Canvas canvas({8, 3}, false);
  const Pane pane = Pane(canvas).part({2, 1}, {4, 9});
  EXPECT_EQ(pane.size(), (Size{4, 2}));
  EXPECT_EQ(pane.write({-1, 0}, "abcdefg"), 6);
  pane.write({0, -1}, "above");
  pane.write_right(1, "z");
  EXPECT_EQ(canvas.text(), "\n  bcde\n     z\n");
}

TEST(Canvas, NeverHoldsHalfOfAWideCharacter) {
  Canvas canvas({7, 1}, false);
  const Pane pane(canvas);
  pane.write({}, "日本語字");
  EXPECT_EQ(canvas.text(), "日本語\n");
  pane.write({1, 0}, "ab");
  EXPECT_EQ(canvas.text(), " ab 語\n");
}

TEST(Canvas, TextCannotSteerATerminal) {
  Canvas canvas({12, 1}, false);
  Pane(canvas).write({}, "a\x1b[2J\xff\xc2\x9b\n");
  EXPECT_EQ(canvas.text(), "a?[2J???\n");
}

TEST(Canvas, ACombiningMarkTakesNoColumnAndAnAsciiCanvasHasOnlyAscii) {
  Canvas unicode({4, 1}, false);
  EXPECT_EQ(Pane(unicode).write({}, "e\u0301x"), 2);
  EXPECT_EQ(unicode.text(), "e\u0301x\n");
  Canvas ascii({4, 1}, true);
  Pane(ascii).write({}, "é日x");
  EXPECT_EQ(ascii.text(), "??x\n");
}

TEST(Canvas, ALetterKeepsAllItsMarksAndNoFloodOfThem) {
  Canvas canvas({8, 1}, false);
  EXPECT_EQ(Pane(canvas).write({}, "ที่นี่\u0f66\u0f92\u0fb2\u0f72"), 3);
  EXPECT_EQ(canvas.text(), "ที่นี่\u0f66\u0f92\u0fb2\u0f72\n");
  std::string flood = "e";
  for (int count = 0; count < 200; ++count) flood += "\u0301";
  Canvas flooded({2, 1}, false);
  Pane(flooded).write({}, flood);
  EXPECT_EQ(flooded.text(), flood.substr(0, 13) + "\n");
}

TEST(Canvas, FitsAndWrapsByColumns) {
  Canvas canvas({1, 1}, false);
  const Pane pane(canvas);
  EXPECT_EQ(pane.fit("日本語", 6), "日本語");
  EXPECT_EQ(pane.fit("日本語", 5), "日本…");
  EXPECT_EQ(pane.fit("abc", 0), "");
  EXPECT_THAT(pane.wrap("one two three\nunbreakable", 7),
              ElementsAre("one two", "three", "unbreak", "able"));
}

TEST(Canvas, ABoxShrinksToItsPaneAndGivesItsInside) {
  Canvas canvas({14, 4}, true);
  const Pane inside = Pane(canvas).box({50, 50}, "A long title");
  inside.write({}, "0123456789abc");
  EXPECT_EQ(canvas.text(), "+- A long ~ -+\n| 0123456789 |\n|            |\n+------------+\n");
}

TEST(Svg, MarkupInTheTextStaysText) {
  Canvas canvas({4, 1}, false);
  Pane(canvas).write({}, "<a>&");
  const std::string svg = to_svg(canvas);
  EXPECT_THAT(svg, HasSubstr(">&#60;<"));
  EXPECT_THAT(svg, HasSubstr(">&#38;<"));
  EXPECT_THAT(svg, Not(HasSubstr("<<")));
}

}  // namespace
}  // namespace sametick::display
