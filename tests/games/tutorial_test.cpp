#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

/// The contents of a page's fenced blocks with this tag, with an empty line between each two.
std::string blocks_of(const std::string& page, const std::string& tag) {
  const std::string fence = "```" + tag + "\n";
  std::string code;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    code.append(code.empty() ? "" : "\n").append(page, at, page.find("```", at) - at);
  }
  return code;
}

// That example is checked, and its tests are run, like every shipped game.
TEST(Tutorial, ItsCodeIsTheCaptureTheFlagExampleToTheLetter) {
  const std::string page = file_bytes(source_path("docs/tutorial.md"));
  for (const auto& [language, file] :
       {std::pair("lua ", "game.lua"), std::pair("text ", "maps/garden.txt"),
        std::pair("lua ", "tests/flag.lua")}) {
    EXPECT_EQ(blocks_of(page, std::string(language) + file),
              file_bytes(source_path("games/examples/capture-the-flag") / file));
  }
}

}  // namespace
}  // namespace sametick::testing
