#include "tests/e2e/hosted.hpp"

namespace sametick::testing {
namespace {

using Headless = Hosted;

Json own_entity(const Json& line) {
  for (const Json& entity : line["entities"])
    if (entity["id"] == line["you"]) return entity;
  return {};
}

TEST_F(Headless, DescribesTheGameObeysGoodLinesAndSkipsBadOnes) {
  start();
  Child client("sametick", {"headless", server->address(), "--ticks", "45"},
               {.input = "\xef\xbb\xbf{\"tap\":\"fire\"}\r\nnonsense\n{\"buttons\":[\"fier\"]}\n\n"
                         "{\"choose\":\"buy\",\"arguments\":[4]}\n{\"move\":[1,0]}"});
  const Exited exited = client.wait();
  ASSERT_EQ(exited.status, 0) << exited.err;
  const std::vector<Json> lines = json_lines(exited.out);
  EXPECT_EQ(lines.front()["type"], "game");
  EXPECT_EQ(lines.front()["map"]["width"], 11);
  EXPECT_THAT(exited.out, HasSubstr(R"({"type":"error","line":2,)"));
  EXPECT_THAT(exited.err,
              HasSubstr("input line 3: the game has no button \"fier\" (did you mean \"fire\"?)"));

  const Json& last = lines.at(lines.size() - 2);
  EXPECT_EQ(last["input"], 6);
  EXPECT_EQ(last["seat"]["bought"], 4);
  EXPECT_EQ(own_entity(last)["states"]["shots"], 1);
  EXPECT_GT(own_entity(last)["x"], 5.5);
}

TEST_F(Headless, ASlowReaderGetsTheNewestViewAndLosesNoEvent) {
  start();
  const std::string gate = folder.path() / "gate";
  Child pipeline(
      "/bin/sh",
      {"-c", R"("$0" headless "$1" --ticks 90 | { until [ -e "$2" ]; do sleep 0.01; done; cat; })",
       program_path("sametick"), server->address(), gate});
  ASSERT_TRUE(until([&] { return room()["tick"] > 60; }));
  folder.write("gate", "");
  std::int64_t views = 0;
  std::vector<std::int64_t> counts;
  for (const Json& line : json_lines(pipeline.wait().out)) {
    if (line["type"] != "tick") continue;
    ++views;
    for (const Json& event : line["events"]) counts.push_back(event["fields"]["number"]);
  }
  ASSERT_GE(counts.size(), 85U);
  EXPECT_EQ(counts.back() - counts.front() + 1, std::ssize(counts));
  EXPECT_LT(views, std::ssize(counts) - 20);
}

TEST_F(Headless, ExitsWhenItsReaderDoesAndTakesItsLocalServerAlong) {
  const Exited exited =
      Child("/bin/sh",
            {"-c",
             R"({ "$0" headless --local --ascii --game "$1"; echo "status $?" >&2; } | head -n 20)",
             program_path("sametick"), probe_game()},
            {{"TMPDIR=" + folder.path().string()}})
          .wait();
  EXPECT_THAT(exited.out, HasSubstr("######"));
  EXPECT_EQ(exited.err, "status 0\n");
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST_F(Headless, TheManualsBotPlays) {
  const std::string page = file_bytes(source_path("docs/headless.md"));
  const std::string bot = folder.write("bot.py", fenced(page, "python"));
  start({"--game", "arena", "--bots", "3"});
  Child python("/usr/bin/env", {"python3", bot, server->address()},
               {{"PATH=" + program_path("").string() + ":" + std::getenv("PATH")}});
  const std::string file = server->data / "recordings/main/main-000001.tick";
  EXPECT_TRUE(until([&] {
    return !python.is_running() ||
           run_server_program({"replay", "dump", file, "--commands"}).out.find("fire") !=
               std::string::npos;
  }));
  EXPECT_TRUE(python.is_running()) << python.err();
}

}  // namespace
}  // namespace sametick::testing
