#include <netinet/in.h>

#include "tests/e2e/hosted.hpp"

namespace sametick::testing {
namespace {

using RealMatch = Hosted;

void expect_one_line(const Exited& exited, int status, const std::string& part) {
  EXPECT_EQ(exited.status, status) << exited.err;
  EXPECT_THAT(exited.err, HasSubstr(part));
  EXPECT_EQ(std::count(exited.err.begin(), exited.err.end(), '\n'), 1) << exited.err;
}

TEST_F(RealMatch, SeveralClientsPlayArenaAndANewProcessVerifiesTheRecording) {
  start({"--game", "arena", "--bots", "2", "--seed", "5"});
  Child ada("sametick", {"headless", server->address(), "--name", "Ada", "--ticks", "90"},
            {.input = R"({"move":[1,0],"aim":[0,-1],"buttons":["fire"]})"});
  Child bob("sametick",
            {"headless", server->address() + "/main", "--name", "Bob", "--ticks", "90"});
  const Exited bots =
      Child("sametick", {"bots", server->address(), "--count", "3", "--seconds", "2", "--json"})
          .wait();
  EXPECT_EQ(bots.status, 0) << bots.err;
  const Json load = Json::parse(bots.out);
  EXPECT_EQ(load["connected"], 3);
  EXPECT_EQ(load["dropped"], 0);
  EXPECT_GT(load["snapshots_per_s"], 0);

  const Exited played = ada.wait();
  EXPECT_EQ(played.status, 0) << played.err;
  EXPECT_THAT(played.out, HasSubstr(R"("input":1,)"));
  EXPECT_THAT(played.out, HasSubstr(R"("name":"Bob")"));
  EXPECT_EQ(bob.wait().status, 0);
  EXPECT_EQ(stop().status, 0);

  const std::string file = server->data / "recordings/main/main-000001.tick";
  const Json info = Json::parse(run_server_program({"replay", "info", file, "--json"}).out);
  EXPECT_EQ(info["complete"], true);
  EXPECT_GE(info["ticks"], 90);
  const Exited verified = run_server_program({"replay", "verify", file, "--json"});
  EXPECT_EQ(verified.status, 0) << verified.out;
  EXPECT_EQ(Json::parse(verified.out)["ticks"], info["ticks"]);
  EXPECT_THAT(run_server_program({"replay", "dump", file, "--commands"}).out, HasSubstr("fire"));
}

TEST_F(RealMatch, AMalformedDatagramIsDroppedAndCounted) {
  start();
  const int socket = ::socket(AF_INET, SOCK_DGRAM, 0);
  const sockaddr_in address{AF_INET,
                            htons(static_cast<std::uint16_t>(std::stoi(server->port()))),
                            {htonl(INADDR_LOOPBACK)}};
  sendto(socket, "junk", 4, 0, reinterpret_cast<const sockaddr*>(&address), sizeof address);
  close(socket);
  EXPECT_TRUE(until(
      [&] { return metric(R"(sametick_dropped_datagrams_total{reason="malformed"})") == 1; }));
  EXPECT_EQ(join().status().state, client::State::playing);
}

TEST_F(RealMatch, BadInputGivesOneLineAndItsExitStatus) {
  start();
  const auto serve = [&](Words flags) {
    flags.insert(flags.begin(), {"serve", "--data", folder.path() / "other", "--listen",
                                 "127.0.0.1:0", "--http", "off"});
    return run_server_program(flags);
  };
  expect_one_line(serve({"--game", "nowhere"}), 2, "there is no game or folder \"nowhere\"");
  expect_one_line(serve({"--map", folder.write("bad.txt", "###\n#\t#\n")}), 2, "bad.txt:2");
  expect_one_line(serve({"--set", "frag_limt=1"}), 2, "did you mean \"frag_limit\"");
  expect_one_line(serve({"--listen", server->address()}), 1, server->port());
  expect_one_line(serve({"--http", server->field("http")}), 1, "cannot listen for HTTP");
  expect_one_line(Child("sametick", {"watch", folder.write("x.tick", "not one")}).wait(), 2,
                  "x.tick");
  expect_one_line(Child("sametick", {"play", server->address()}).wait(), 2, "needs a terminal");

  const Words unreachable{"headless", server->address(), "--timeout", "0.3"};
  stop();
  expect_one_line(Child("sametick", unreachable).wait(), 1, "UDP");
}

TEST_F(RealMatch, AServerWithItsOwnBehaviourHostsChecksAndVerifiesWhatTheStockOneCannot) {
  const std::string game = source_path("examples/server/game");
  Child own("example-server", {"serve", "--game", game, "--run-empty", "--data", folder.path(),
                               "--listen", "127.0.0.1:0", "--http", "off"});
  const std::string file = folder.path() / "recordings/main/main-000001.tick";
  const auto dump = [&] {
    return Child("example-server", {"replay", "dump", file, "--json"}).wait();
  };
  ASSERT_TRUE(eventually([&] { return dump().status == 0 && Json::parse(dump().out)["tick"] > 5; }))
      << own.err();
  EXPECT_NE(Json::parse(dump().out)["entities"][0]["y"], 2.5);
  EXPECT_EQ(Child("example-server", {"replay", "verify", file}).wait().status, 0);
  EXPECT_EQ(Child("example-server", {"check", game}).wait().status, 0);
  EXPECT_THAT(run_server_program({"replay", "verify", file}).err, HasSubstr("circle"));
}

TEST_F(RealMatch, AnEditStartsAWatchedGameAgainAndABrokenOneLeavesItRunning) {
  const std::filesystem::path game = folder.path() / "game";
  copy(probe_game(), game, std::filesystem::copy_options::recursive);
  std::string script = file_bytes(game / "game.lua");
  start({"--game", game, "--watch"});
  client::Client& player = join();

  folder.write("game/game.lua", script + "end");
  EXPECT_TRUE(
      until([&] { return server->child.err().find("the old one goes on") != std::string::npos; }));
  EXPECT_THAT(server->child.err(), HasSubstr("game.lua:"));
  EXPECT_EQ(player.game().title, "Probe");
  folder.write("game/game.lua", script.replace(script.find("Probe"), 5, "Edited"));
  EXPECT_TRUE(until([&] { return player.game().title == "Edited" && player.snapshot().you; }));
  EXPECT_EQ(player.statistics().reconnections, 0U);
}

}  // namespace
}  // namespace sametick::testing
