#include <gmock/gmock.h>

#include "client/display/feed.hpp"
#include "client/display/hud.hpp"
#include "client/display/timeline.hpp"

namespace sametick::display {
namespace {

using namespace std::chrono_literals;

shown::HudItem health_bar(double value) {
  shown::HudItem item;
  item.type = HudItem::Type::bar;
  item.label = "Health";
  item.value = value;
  item.full = 100;
  return item;
}

Canvas drawn(Hud& hud, const std::vector<shown::HudItem>& items, Tick now, int columns = 40) {
  Canvas measure({columns, 1}, true);
  hud.update(Pane(measure), items, now, 30);
  Canvas canvas({columns, hud.rows()}, true);
  hud.draw(Pane(canvas));
  return canvas;
}

TEST(Hud, ABarIsEmptyOnlyAtZeroAndNeverOverflows) {
  Hud hud;
  EXPECT_EQ(drawn(hud, {health_bar(1)}, {}).text(), " Health #--------- 1\n");
  EXPECT_EQ(drawn(hud, {health_bar(-5)}, {}).text(), " Health ---------- -5\n");
  EXPECT_EQ(drawn(hud, {health_bar(250)}, {}).text(), " Health ########## 250\n");
}

TEST(Hud, ABarFlashesForAMomentWhenItFalls) {
  Hud hud;
  const auto color = [&](double value, Tick now) {
    return drawn(hud, {health_bar(value)}, now).at({8, 0}).color;
  };
  EXPECT_NE(color(80, {100}), theme::alarm);
  EXPECT_EQ(color(70, {101}), theme::alarm);
  EXPECT_NE(color(70, {110}), theme::alarm);
  EXPECT_NE(color(90, {111}), theme::alarm);
}

TEST(Hud, FlowsIntoMoreRowsAndKeepsThemWhenItemsGo) {
  shown::HudItem countdown;
  countdown.type = HudItem::Type::countdown;
  countdown.label = "Next round";
  countdown.due = {61 * 30 + 1};
  Hud hud;
  EXPECT_EQ(drawn(hud, {health_bar(50), countdown}, {}, 30).text(),
            " Health #####----- 50\n Next round 1:02\n");
  EXPECT_EQ(drawn(hud, {health_bar(50)}, {}, 30).size().rows, 2);
}

TEST(Hud, ItsLastRowTakesTurnsAmongTheLinesThatDoNotFit) {
  std::vector<shown::HudItem> items;
  for (const char* word : {"first line here", "second line here", "third line here",
                           "fourth line here", "fifth line here"})
    items.push_back({.text = word});
  const std::string fixed = " first line here\n second line here\n third line here\n";
  Hud hud;
  EXPECT_EQ(drawn(hud, items, {0}, 30).text(), fixed + " fourth line here         4/5\n");
  EXPECT_EQ(drawn(hud, items, {90}, 30).text(), fixed + " fifth line here          5/5\n");
}

TEST(Feed, ShowsTheNewestLinesThatFitAndHaveNotExpired) {
  Feed feed;
  feed.add({"one", {}, client::Time(9s)});
  feed.add({"two", {}, client::Time(9s)});
  feed.add({"three", {}, client::Time(2s)});
  const auto text_at = [&](std::optional<client::Time> now) {
    Canvas canvas({10, 2}, true);
    feed.draw(Pane(canvas), Feed::Corner::bottom_left, now);
    return canvas.text();
  };
  EXPECT_EQ(text_at(client::Time(1s)), " two\n three\n");
  EXPECT_EQ(text_at(client::Time(2s)), " one\n two\n");
  EXPECT_EQ(text_at(client::Time(9s)), "\n\n");
  EXPECT_EQ(text_at(std::nullopt), " two\n three\n");
}

TEST(Timeline, PutsItsHeadWhereThePlaybackIs) {
  Canvas canvas({42, 1}, true);
  draw_timeline(Pane(canvas), {.paused = true, .recording = true, .first = {0}, .last = {3600}},
                {1800}, 30);
  EXPECT_EQ(canvas.text(), " paused 1:00 =====O------ 2:00  tick 1800\n");
}

}  // namespace
}  // namespace sametick::display
