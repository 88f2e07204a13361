#include <gmock/gmock.h>

#include "tests/support/served.hpp"

namespace sametick::testing {
namespace {

std::filesystem::path second_release(const char* name) {
  return source_path("tests/released/1.1") / name;
}

TEST(SecondRelease, ItsRecordingsOfPlayersWithLagVerify) {
  for (const auto& [file, answer] :
       {std::pair("arena.tick", "5c615a488f808b0c"),
        {"dungeon.tick", "1161d9914a413e8c"},
        {"data/recordings/main/main-000001.tick", "c47607b1d626ccd7"}}) {
    const Exited verified =
        run_server_program({"replay", "verify", second_release(file), "--json"});
    EXPECT_EQ(verified.status, 0) << verified.err;
    EXPECT_THAT(verified.out, ::testing::HasSubstr(answer));
  }
}

TEST(SecondRelease, ItsDataFolderResumesAndAPlayerComesBackToWhatWasSaved) {
  const ScratchFolder folder;
  copy(second_release("data"), folder.path() / "data", std::filesystem::copy_options::recursive);
  const Served server(folder.path() / "data", {"--game", second_release("lua-api")});
  EXPECT_THAT(server.child.err(), ::testing::HasSubstr("room main: resumed at tick 137"));
  EXPECT_THAT(server.admin({"players", "main"}).out, ::testing::HasSubstr("Bob"));
  const Child ada("sametick", {"headless", server.address(), "--name", "Ada", "--key-file",
                               folder.write("key", std::string(64, '1'))});
  // Each visit adds a coin.
  std::string saved;
  EXPECT_TRUE(eventually([&] {
    saved = server.admin({"saved", "Ada", "--json"}).out;
    return saved.find(R"("gold":2)") != std::string::npos;
  })) << saved;
  EXPECT_THAT(saved, ::testing::HasSubstr(R"("bag":[{"cursed":true,"name":"Rope","uses":3}])"));
  EXPECT_THAT(saved, ::testing::HasSubstr(R"("hand":{"cursed":true,"name":"\u00c4xe","uses":3})"));
}

}  // namespace
}  // namespace sametick::testing
