#include "client/display/map_layer.hpp"

#include <gtest/gtest.h>

namespace sametick::testing {
namespace {

using display::MapLayer;

/// A field of 80 x 20 cells that are 10 pixels wide, one row below the top of the screen.
struct Layered {
  Layered(int map_width, int map_height, Vec eye) {
    layer.set_screen_cell(10);
    layer.begin(display::Pane(screen).part({0, 1}, {80, 20}), camera, eye,
                TileMap(map_width, map_height, std::array{Blocks::nothing}));
  }

  display::Canvas screen{{80, 24}, false};
  display::Camera camera;
  MapLayer layer;
};

TEST(MapLayer, ShowsASmallMapWholeAndALargeOneAtTheSizeOfTheText) {
  EXPECT_EQ(Layered(30, 10, {}).layer.cell(), 13);
  EXPECT_EQ(Layered(50, 10, {}).layer.cell(), 8);
  EXPECT_EQ(Layered(200, 200, {}).layer.cell(), 10);
}

TEST(MapLayer, LeavesOnlyTheFieldClear) {
  const Layered shown(200, 200, {});
  EXPECT_NE(shown.screen.at({0, 0}).background, MapLayer::clear);
  EXPECT_EQ(shown.screen.at({0, 1}).background, MapLayer::clear);
  EXPECT_NE(shown.screen.at({0, 21}).background, MapLayer::clear);
}

TEST(MapLayer, PutsWhatIsAtTheEyeInTheVeryMiddleWhereThePointerFindsIt) {
  const Vec eye{100.375_fx, 50.25_fx};
  Layered shown(200, 200, eye);
  shown.layer.add(shown.camera.point_of(eye), shown.camera.slip_of(eye, 2), "界", {});
  ASSERT_EQ(shown.layer.sprites().size(), 1U);
  const MapLayer::Sprite& sprite = shown.layer.sprites().front();
  EXPECT_TRUE(sprite.wide);
  EXPECT_DOUBLE_EQ(sprite.place.columns, 39);
  EXPECT_DOUBLE_EQ(sprite.place.rows, 9.5);

  shown.layer.set_pointer({0, 0});
  EXPECT_EQ(shown.camera.place_at(shown.layer.pointer_at({40, 11})), eye);
}

}  // namespace
}  // namespace sametick::testing
