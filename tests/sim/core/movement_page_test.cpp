#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include <sametick/sim/movement.hpp>

#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

using PageSettings = std::map<std::string, int>;

void read_settings(std::istream& words, PageSettings& settings) {
  for (std::string word; words >> word;)
    settings[word.substr(0, word.find('='))] = std::stoi(word.substr(word.find('=') + 1));
}

Vec read_vector(std::istream& words) {
  Vec vector;
  words >> vector.x.raw >> vector.y.raw;
  return vector;
}

TileMap read_map(const std::string& rows) {
  std::vector<TileIndex> cells;
  for (const char cell : rows) {
    if (cell != '\n') cells.push_back(cell == '#' ? 1 : 0);
  }
  const auto width = static_cast<int>(rows.find('\n'));
  return {width, static_cast<int>(cells.size()) / width, std::array{Blocks{}, Blocks::movement},
          cells};
}

TEST(MovementPage, ItsVectorsAreWhatTheMovementFunctionGives) {
  const std::string page = file_bytes(source_path("docs/movement.md"));
  const TileMap map = read_map(fenced(page, "map"));
  PageSettings usual;
  std::istringstream usual_words(fenced(page, "settings"));
  read_settings(usual_words, usual);

  int checked = 0;
  std::istringstream lines(fenced(page, "vectors"));
  for (std::string line; std::getline(lines, line); ++checked) {
    std::istringstream words(line);
    Motion motion{read_vector(words), read_vector(words)};
    const Vec push = read_vector(words);
    int ticks = 0;
    words >> ticks;
    const Motion expected{read_vector(words), read_vector(words)};
    PageSettings settings = usual;
    read_settings(words, settings);
    const auto fixed = [&](const char* name) { return Fixed::from_raw(settings.at(name)); };
    const Body body{.shape = Shape::box,
                    .type = static_cast<BodyType>(settings.at("body_type")),
                    .hits_walls = settings.at("hits_walls") != 0,
                    .half_size = {fixed("half_x"), fixed("half_y")},
                    .mass = fixed("mass"),
                    .bounce = fixed("bounce"),
                    .top_speed = fixed("body_top_speed")};
    const Steering steering{
        {static_cast<Controller::Mode>(settings.at("mode")), fixed("top_speed"),
         fixed("acceleration"), fixed("drag")},
        {static_cast<std::int8_t>(push.x.raw), static_cast<std::int8_t>(push.y.raw)},
        {fixed("force_x"), fixed("force_y")}};
    for (; ticks > 0; --ticks) move(motion, body, steering, map, settings.at("tick_rate"));
    EXPECT_TRUE(motion == expected) << line;
  }
  EXPECT_GE(checked, 20);
}

}  // namespace
}  // namespace sametick::testing
