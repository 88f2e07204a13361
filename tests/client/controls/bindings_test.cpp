#include "client/controls/bindings.hpp"

#include <gmock/gmock.h>

#include <sametick/sim/error.hpp>

#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

using controls::Action;
using controls::Bindings;
using controls::Role;
using ::testing::ElementsAre;

controls::KeyChoices choices_from(std::string_view text) {
  const ScratchFolder folder;
  return controls::read_keys_file(folder.write("keys.toml", text));
}

TEST(Bindings, ThePlayersKeysComeBeforeTheGamesAndThoseBeforeTheClients) {
  const shown::Game game{.buttons = {{"fire", "Fire", {"space", "q"}}, {"use", "Use", {"E", "x"}}}};
  const Bindings usual({}, game, {}, Role::player);
  EXPECT_EQ(usual.find("q"), (Action{Action::Type::button}));
  EXPECT_EQ(usual.find("shift+e"), (Action{Action::Type::button, {}, 1}));
  EXPECT_THAT(usual.keys_of("stop"), ElementsAre("5", "begin"));

  const Bindings own(
      choices_from("\xef\xbb\xbf[keys]\r\nstop = ['X', 'Ctrl+S', 'x'] \r\n[buttons]\r\nfire = 'w'"),
      game, {}, Role::player);
  EXPECT_THAT(own.keys_of("stop"), ElementsAre("shift+x", "ctrl+s", "x"));
  EXPECT_THAT(own.keys_of({Action::Type::button}), ElementsAre("w"));
  EXPECT_THAT(own.keys_of("move_up"), ElementsAre("up", "k"));
  EXPECT_EQ(Bindings({}, game, {}, Role::replay_viewer).find("space"),
            (Action{Action::Type::pause}));
}

TEST(Bindings, MovingKeysGoByTheirPlacesAndChosenKeysByTheirCharacters) {
  const shown::Game game{.buttons = {{"use", "Use", {"e"}}}};
  const Action use{Action::Type::button};
  const Action left{Action::Type::move, {-1, 0}};
  const Action down{Action::Type::move, {0, 1}};
  const Bindings usual({}, game, {}, Role::player);
  EXPECT_EQ(usual.find_for({.key = "q", .physical_key = "a"}), left);
  EXPECT_EQ(usual.find_for({.key = "a", .physical_key = "q"}), Action{Action::Type::leave});
  EXPECT_EQ(usual.find_for({.key = "t", .physical_key = "k"}), Action{Action::Type::chat});
  EXPECT_EQ(usual.find_for({.key = ".", .physical_key = "e"}), use);
  EXPECT_EQ(usual.find_for({.key = "shift+e"}), use);
  EXPECT_EQ(usual.find_for({.key = "ctrl+e"}), std::nullopt);
  const Bindings colemak(choices_from("[keys]\nmove_down = 'r'\nmove_right = 's'"), game, {},
                         Role::player);
  EXPECT_EQ(colemak.find_for({.key = "r", .physical_key = "s"}), down);
}

TEST(Bindings, AMistakeInTheFileIsNamedWithItsLine) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"[keys]\nmove_upp = 'w'",
            "keys.toml:2: there is no action \"move_upp\" (did you mean \"move_up\"?)"},
           {"[keys]\n\nstop = 'spacee'",
            "keys.toml:3: there is no key \"spacee\" (did you mean \"space\"?)"},
           {"stop = 'x'", "keys.toml:1: stop belongs below a line [keys]"},
           {"[keys]\nstop = 5", "keys.toml:2: keys go in quotes"},
           {"[keys]\nstop = 'ctrl+c'", "cannot be rebound"},
           {"repeat_delay_ms = 0", "from 50 to 2000"}}) {
    EXPECT_THAT([&source = text] { choices_from(source); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr(message)));
  }
}

TEST(Bindings, TheManualNamesEveryAction) {
  const std::string page = file_bytes(source_path("docs/playing.md"));
  for (const controls::StockAction& stock : controls::stock_actions())
    EXPECT_NE(page.find('`' + std::string(stock.name) + '`'), std::string::npos) << stock.name;
}

}  // namespace
}  // namespace sametick::testing
