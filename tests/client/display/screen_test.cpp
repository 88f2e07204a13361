#include "client/display/screen.hpp"

#include <gmock/gmock.h>

#include "client/display/camera.hpp"
#include "client/display/fog.hpp"
#include "tests/rig/rig.hpp"

namespace sametick::testing {
namespace {

using display::Canvas;
using display::Overlays;
using display::Point;
using ::testing::HasSubstr;
using ::testing::Not;

/// What one client of a rig has on its screen.
struct Displayed {
  Canvas draw(display::Size size = {80, 24}) {
    const shown::View& view = peer->frame(rig.now);
    screen.update(*peer.client, view, rig.now);
    Canvas canvas(size, true);
    screen.draw(canvas, *peer.client, view, overlays, rig.now);
    return canvas;
  }
  std::string text() { return draw().text(); }

  Rig& rig;
  Rig::Peer& peer;
  display::Screen screen{"example.org:4747"};
  Overlays overlays;
};

std::optional<Point> point_of(const Canvas& canvas, char32_t character) {
  for (int row = 0; row < canvas.size().rows; ++row) {
    for (int column = 0; column < canvas.size().columns; ++column)
      if (canvas.at({column, row}).character == character) return Point{column, row};
  }
  return std::nullopt;
}

TEST(Screen, ShowsTheTitleTheHudAndEachEntityWhereThePointerFindsIt) {
  Rig rig({.more_script = "game.kind('flag', { look = { glyph = '$' } })"});
  Displayed shown{rig, rig.join({})};
  const Vec place = rig.world().position(rig.entity(shown.peer)) + Vec{5, 2};
  rig.world().spawn("flag", place);
  rig.run_for(1s);
  const Canvas canvas = shown.draw();
  EXPECT_THAT(canvas.text(), HasSubstr("Yard - yard - round 1"));
  EXPECT_THAT(canvas.text(), HasSubstr("Health ########## 100"));
  const Point hero = point_of(canvas, U'@').value();
  const Point flag = point_of(canvas, U'$').value();
  EXPECT_EQ(flag, (Point{hero.column + 10, hero.row + 2}));
  EXPECT_TRUE(canvas.at(hero).reverse);
  EXPECT_EQ(Cell::at(shown.screen.place_under(flag)), Cell::at(place));
}

TEST(Screen, ChatComesAndGoesAndTheEndOfARoundBringsTheScores) {
  Rig rig;
  Displayed shown{rig, rig.join({.name = "Ada"})};
  rig.join({.name = "Bob"})->chat("hello there");
  rig.run_for(1s);
  EXPECT_THAT(shown.text(), HasSubstr("Bob: hello there"));
  rig.run_for(60s);
  EXPECT_THAT(shown.text(), Not(HasSubstr("hello there")));
  end_round(rig.world(), {.winner = "Bob"});
  rig.run_for(1s);
  EXPECT_THAT(shown.text(), HasSubstr("Round over: Bob wins"));
  EXPECT_THAT(shown.text(), HasSubstr("Presses"));
}

TEST(Screen, NamesTheServerWhileItConnectsAndKeepsTheMatchBehindALostConnection) {
  Rig rig;
  Displayed shown{rig, rig.connect({}, {.delay = 200ms})};
  EXPECT_THAT(shown.text(), HasSubstr("example.org:4747"));
  rig.run_for(5s);
  EXPECT_THAT(shown.text(), Not(HasSubstr("example.org:4747")));
  shown.peer.set_links({.partitioned = true});
  rig.run_for(15s);
  EXPECT_THAT(shown.text(), HasSubstr("Reconnecting"));
  EXPECT_THAT(shown.text(), HasSubstr("Health"));
}

TEST(Screen, SaysWhichLineOfChatALostConnectionMayHaveSwallowed) {
  Rig rig;
  Displayed shown{rig, rig.join({.name = "Ada"})};
  shown.peer->chat("this arrives");
  rig.run_for(1s);
  shown.peer.set_links({.partitioned = true});
  ASSERT_TRUE(shown.peer->chat("this is lost"));
  rig.run_for(6s);
  shown.peer.set_links({});
  rig.run_for(5s);
  ASSERT_EQ(shown.peer->status().state, client::State::playing);
  const std::string text = shown.draw({120, 30}).text();
  EXPECT_THAT(text, HasSubstr("may not have arrived: this is lost"));
  EXPECT_THAT(text, Not(HasSubstr("may not have arrived: this arrives")));
}

TEST(Screen, PlayersWithEqualPointsShareAPlace) {
  Rig rig;
  rig.join({.name = "Ada"});
  Displayed shown{rig, rig.join({.name = "Bob"})};
  rig.run_for(1s);
  shown.overlays.page = Overlays::Page::scores;
  EXPECT_THAT(shown.text(), HasSubstr("1st of 2"));
  EXPECT_THAT(shown.text(), HasSubstr(" 1 Bob"));
}

TEST(Screen, ANarrowTitleBarKeepsWhatMattersMost) {
  Rig rig;
  rig.join({.name = "Ada Lovelace"});
  Displayed shown{rig, rig.join({.name = "Bob", .spectate = true})};
  rig.run_for(1s);
  EXPECT_THAT(shown.text(), HasSubstr("Yard - yard - round 1 - following Ada Lovelace"));
  EXPECT_THAT(shown.draw({40, 20}).text(), HasSubstr("Yard - following Ada Lovelace"));
}

TEST(Screen, EveryPageShowsItsTitleFromTheSmallestWindowUp) {
  using Page = Overlays::Page;
  Rig rig;
  Displayed shown{rig, rig.join({})};
  rig.run_for(1s);
  shown.overlays = {
      .network = true, .minimap_toggled = true, .menu = "shop", .typing = std::string(200, 'x')};
  for (const auto& [page, title] :
       {std::pair(Page::help, "Yard"), std::pair(Page::scores, "Scores"),
        std::pair(Page::menu, "Shop"), std::pair(Page::leave, "Leave the match?")}) {
    shown.overlays.page = page;
    for (const display::Size size : {display::Screen::min_size, {41, 60}, {200, 12}, {200, 60}})
      EXPECT_THAT(shown.draw(size).text(), HasSubstr(title)) << size.columns << " x " << size.rows;
  }
  EXPECT_THAT(shown.draw({39, 12}).text(), HasSubstr("40"));
  EXPECT_EQ(shown.draw({0, 0}).text(), "");
}

TEST(Camera, HoldsStillNearTheMiddleAndStopsAtTheMapsEdge) {
  Rig rig;
  rig.run_for(100ms);
  const TileMap& map = rig.world().map();
  display::Camera camera;
  const auto corner_for = [&](Vec eye) {
    camera.follow(eye, map, {48, 24});
    return Cell::at(camera.place_of({}));
  };
  EXPECT_EQ(corner_for({32, 32}), (Cell{20, 20}));
  EXPECT_EQ(corner_for({33, 31}), (Cell{20, 20}));
  EXPECT_EQ(corner_for({40, 32}), (Cell{26, 20}));
  EXPECT_EQ(corner_for({1, 63}), (Cell{0, 40}));
}

TEST(Fog, HidesWhatLiesBehindAWallAndRemembersWhatWasSeen) {
  using Light = display::Fog::Light;
  Rig rig;
  rig.run_for(100ms);
  for (int y = 1; y < 63; ++y) rig.world().set_tile({10, y}, "wall");
  const TileMap& map = rig.world().map();
  display::Fog fog;
  fog.reset(map);
  fog.look(map, Cell{7, 7}.middle(), 8);
  EXPECT_EQ(fog.at({9, 7}), Light::visible);
  EXPECT_EQ(fog.at({10, 7}), Light::visible);
  EXPECT_EQ(fog.at({11, 7}), Light::unknown);
  fog.look(map, Cell{7, 40}.middle(), 8);
  EXPECT_EQ(fog.at({9, 7}), Light::remembered);
}

}  // namespace
}  // namespace sametick::testing
