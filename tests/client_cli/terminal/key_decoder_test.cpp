#include "client_cli/terminal/key_decoder.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/text/utf8.hpp"

namespace sametick::testing {
namespace {

using controls::InputEvent;
using terminal::KeyDecoder;

/// The same whether the bytes come at once or one by one.
std::string decoded(std::string_view bytes) {
  constexpr std::array marks{"",      "*",      "^",          "move", "blur",
                             "kitty", "status", "attributes", "paste"};
  const std::vector<InputEvent> whole = KeyDecoder().feed(bytes);
  KeyDecoder decoder;
  std::vector<InputEvent> piecemeal;
  for (const char& byte : bytes)
    for (const InputEvent& report : decoder.feed({&byte, 1})) piecemeal.push_back(report);
  EXPECT_TRUE(whole == piecemeal);
  std::string text;
  for (const InputEvent& report : whole)
    text +=
        (text.empty() ? "" : " ") + (marks.at(static_cast<std::size_t>(report.type)) + report.key);
  return text;
}

TEST(KeyDecoder, ReadsPlainKeysAndXtermsEscapes) {
  EXPECT_EQ(decoded("wW? \r\t\x7f\x03é"), "w shift+w ? space enter tab backspace ctrl+c é");
  EXPECT_EQ(decoded("\x1b[A\x1bOB\x1b[1;2D\x1b[5~\x1bOP\x1bx"),
            "up down shift+left page_up f1 alt+x");
  EXPECT_EQ(decoded("\x1b[I\x1b[O\x1b[?1u\x1b[0n\x1b[?62;4c"), "blur kitty status attributes");
}

TEST(KeyDecoder, ReadsKittysRepeatsAndReleasesWhateverIsLocked) {
  EXPECT_EQ(decoded("\x1b[119u\x1b[119;1:2u\x1b[119;1:3u\x1b[1;1:3A"), "w *w ^w ^up");
  EXPECT_EQ(decoded("\x1b[119;193u\x1b[99;133u\x1b[27u"), "w ctrl+c esc");
  EXPECT_EQ(decoded("\x1b[57441;2u\x1b[47:63;2u\x1b[119:87;2u\x1b[57407u"), "? shift+w 8");
  EXPECT_EQ(decoded("\x1b[1094::119u"), "w");
  EXPECT_EQ(KeyDecoder().feed("\x1b[47:63;2u").at(0).bare_key, "/");
}

TEST(KeyDecoder, ReadsTheKeypadTheLinuxConsoleAndThePlaceOfAKey) {
  EXPECT_EQ(decoded("\x1b[57419u\x1b[57417;1:3u\x1b[57422u\x1b[57427~\x1b[E\x1b[G"),
            "up ^left page_down begin begin begin");
  EXPECT_EQ(decoded("\x1b[[A\x1b[[D\x1b[[Ew"), "f1 f4 w");
  const InputEvent azerty = KeyDecoder().feed("\x1b[122:90:119;2u").at(0);
  EXPECT_EQ(std::tie(azerty.key, azerty.physical_key), std::tuple("shift+z", "shift+w"));
}

TEST(KeyDecoder, APasteIsOneLineOfTextHoweverLongAndWhateverItHolds) {
  const std::string paste = "\x1b[200~\nน้ำ\r\n\x03q\xff\ty\x1b[A\n\x1b[201~";
  EXPECT_EQ(decoded("a" + paste + "b\x1b[200~\x1b[201~"), "a paste b paste");
  EXPECT_EQ(KeyDecoder().feed(paste).at(0).text, "น้ำ q y[A");

  KeyDecoder decoder;
  EXPECT_TRUE(decoder.feed("\x1b[200~" + std::string(1 << 20, 'q')).empty());
  EXPECT_LT(decoder.give_up().at(0).text.size(), 10'000U);
  EXPECT_EQ(decoder.feed("w").at(0).key, "w");
}

TEST(KeyDecoder, ReadsTheMouse) {
  EXPECT_EQ(decoded("\x1b[<0;5;9M\x1b[<35;6;9M\x1b[<2;6;9m\x1b[<64;1;1M"),
            "mouse_left move ^mouse_right");
  EXPECT_EQ(KeyDecoder().feed("\x1b[<35;6;9M").at(0).point, (display::Point{5, 8}));
}

TEST(KeyDecoder, ALoneEscapeIsAKeyOnlyWhenNothingFollows) {
  KeyDecoder decoder;
  EXPECT_TRUE(decoder.feed("\x1b").empty());
  EXPECT_EQ(decoder.give_up().at(0).key, "esc");
  EXPECT_TRUE(decoder.feed("\x1b[119;1").empty());
  EXPECT_TRUE(decoder.give_up().empty());
  EXPECT_EQ(decoder.feed(":3u").at(0).type, InputEvent::Type::release);
}

TEST(KeyDecoder, NoBytesMakeItTypeAControlCharacter) {
  constexpr std::string_view alphabet = "\x1b\x1b[[O<?;:0123456789uM~A\r\x9b\xc2\xe2\xff";
  std::mt19937 dice(1);
  KeyDecoder decoder;
  std::size_t typed = 0;
  for (int count = 0; count < 100000; ++count) {
    for (const InputEvent& report : decoder.feed(alphabet.substr(dice() % alphabet.size(), 1))) {
      ASSERT_EQ(printable(report.text), report.text);
      typed += report.text.size();
    }
  }
  EXPECT_GT(typed, 0U);
}

}  // namespace
}  // namespace sametick::testing
