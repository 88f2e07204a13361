#include "protocol/udp/endpoint.hpp"
#include "tests/e2e/hosted.hpp"
#include "tests/e2e/stallable_server.hpp"
#include "tests/support/callers/tcp_caller.hpp"
namespace sametick::testing {
namespace {

class Admin : public Hosted {
 protected:
  std::string token() const { return file_bytes(server->data / "admin.token").substr(0, 64); }

  /// For requests that a client library would not make.
  std::string raw(const std::string& request) const {
    return TcpCaller(net::Endpoint::parse(server->field("http")).port, request).read_all();
  }
};

TEST_F(Admin, EveryRouteNeedsTheTokenThatWasMadeAtTheFirstStart) {
  start();
  EXPECT_EQ(status(server->data / "admin.token").permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  for (const std::string& wrong :
       {std::string(), std::string("wrong"), token().substr(1), token() + "0"}) {
    for (const char* path :
         {"/v1/rooms", "/v1/drain", "/v1/recordings/main-000001.tick", "/v1/none"}) {
      EXPECT_EQ(send({"GET", path, "", wrong}).status, 401) << path;
      EXPECT_EQ(send({"POST", path, "", wrong}).status, 401) << path;
    }
  }
  EXPECT_EQ(send({"GET", "/readyz"}).status, 200);
  const std::string first = token();
  stop();
  start();
  EXPECT_EQ(send({"GET", "/v1/rooms", "", first}).status, 200);
  EXPECT_THAT(server->child.err(), Not(HasSubstr(first)));
  const Exited refused = server->admin({"--admin-token", "wrong", "rooms"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("the token is wrong"));
}

TEST_F(Admin, OversizedAndMalformedBodiesAreRefused) {
  start();
  const std::string head =
      "POST /v1/announce HTTP/1.1\r\nAuthorization: Bearer " + token() + "\r\n";
  EXPECT_EQ(call("POST", "/v1/announce", {{"text", std::string(70000, 'x')}}).status, 413);
  EXPECT_THAT(raw(head + "Content-Length: 99999999999\r\n\r\n"), HasSubstr(" 413 "));
  EXPECT_THAT(raw(head + "Transfer-Encoding: chunked\r\n\r\n"), HasSubstr(" 411 "));
  EXPECT_THAT(raw(head + "Content-Encoding: gzip\r\nContent-Length: 9\r\n\r\n"),
              HasSubstr(" 415 "));
  for (const std::string& body :
       {std::string("{"), std::string(60000, '['), std::string(R"({"txt":"a"})"),
        std::string(R"({"text":"\u001b[2J"})"), std::string(R"({"text":4})")})
    EXPECT_EQ(send({"POST", "/v1/announce", body, token()}).status, 400) << body.substr(0, 30);
  EXPECT_EQ(call("PUT", "/v1/rooms").status, 405);
  EXPECT_THAT(raw("POST /v1/drain HTTP/1.1\r\nAuthorization: bearer " + token() + "\r\n\r\n"),
              HasSubstr(" 200 "));
}

TEST_F(Admin, NoPathLeadsOutOfTheRecordingsOrToAFileOfTheHosts) {
  start();
  ASSERT_TRUE(until([&] { return exists(server->data / "recordings/main/main-000001.tick"); }));
  create_symlink(server->data / "server.key", server->data / "recordings/main/main-000000.tick");
  for (const char* name :
       {"../server.key", "..%2F..%2Fserver.key", "%2e%2e", "main/../../admin.token",
        "%2Fetc%2Fpasswd", "main-000001.tick%00", "main-000000.tick"}) {
    EXPECT_EQ(call("GET", std::string("/v1/recordings/") + name).status, 404) << name;
    EXPECT_EQ(call("PUT", std::string("/v1/recordings/") + name + "/pin").status, 404) << name;
  }
  for (const Json& body : {Json{{"name", "../a"}}, Json{{"name", "a"}, {"game", probe_game()}},
                           Json{{"name", "a"}, {"map", probe_game() + "/maps/one.txt"}},
                           Json{{"name", "a"}, {"password_file", "admin.token"}}})
    EXPECT_EQ(call("POST", "/v1/rooms", body).status, 400) << body;
}

TEST_F(Admin, KicksAndBansTurnAPlayerOutAndABanOutlivesTheServer) {
  start();
  const client::Options ada{.name = "Ada", .key = std::string(64, 'a')};
  const client::Client& kicked = join(ada);
  EXPECT_THAT(server->admin({"players"}).out, HasSubstr("Ada"));
  EXPECT_EQ(server->admin({"kick", "Ada", "--reason", "for a test"}).status, 0);
  EXPECT_TRUE(until([&] { return kicked.status().cause == client::Cause::kicked; }));
  EXPECT_THAT(kicked.status().message, HasSubstr("for a test"));
  EXPECT_EQ(server->admin({"kick", "Nobody"}).status, 1);

  const client::Client& banned = join(ada);
  const Json ban = Json::parse(server->admin({"ban", "Ada", "--json"}).out);
  EXPECT_TRUE(until([&] { return banned.status().cause == client::Cause::banned; }));
  stop();
  start();
  EXPECT_EQ(join(ada).status().cause, client::Cause::banned);
  EXPECT_EQ(server->admin({"unban", ban["bans"][0]["target"]}).status, 0);
  EXPECT_EQ(join(ada).status().state, client::State::playing);
}

TEST_F(Admin, WhatChangesAWorldIsRecordedAndPacingChangesNothing) {
  start();
  client::Client& player = join();
  EXPECT_EQ(server->admin({"announce", "Hear ye"}).status, 0);
  EXPECT_TRUE(until([&] {
    const std::vector<shown::ChatLine> lines = player.take_chat();
    return !lines.empty() && lines.back().text == "Hear ye";
  }));
  const std::int64_t paused_at =
      Json::parse(server->admin({"pause", "main", "--json"}).out)["tick"];
  EXPECT_EQ(server->admin({"map", "main", "two"}).status, 0);
  EXPECT_THAT(server->admin({"map", "main", "twoo"}).err, HasSubstr("did you mean \"two\""));
  EXPECT_EQ(server->admin({"step", "main", "7"}).status, 0);
  EXPECT_TRUE(until([&] { return room()["steps_owed"] == 0 && player.map().width() == 12; }));
  EXPECT_EQ(room()["tick"], paused_at + 7);
  EXPECT_EQ(server->admin({"speed", "main", "fast"}).status, 2);
  EXPECT_EQ(server->admin({"speed", "main", "4"}).status, 0);
  EXPECT_EQ(server->admin({"resume", "main"}).status, 0);
  EXPECT_TRUE(until([&] { return player.snapshot().tick.count > paused_at + 100; }));

  const std::string file = folder.path() / "copy.tick";
  EXPECT_TRUE(until([&] {
    server->admin({"download", "main-000001.tick", file});
    return run_server_program({"replay", "dump", file, "--commands"}).out.find("change_map") !=
           std::string::npos;
  }));
  EXPECT_EQ(run_server_program({"replay", "verify", file}).status, 0);
}

TEST_F(Admin, APinnedRecordingIsSparedByTheSizeLimit) {
  start();
  stop();
  for (const char* name : {"old-000001.tick", "old-000002.tick"})
    folder.write(std::string("data/recordings/old/") + name, std::string(2'000'000, 'x'));
  start();
  EXPECT_EQ(server->admin({"pin", "old-000001.tick"}).status, 0);
  stop();
  folder.write("data/recordings/gone/gone-000001.tick", std::string(2'000'000, 'x'));
  start({"--recordings-total-mb", "1"});
  EXPECT_TRUE(until([&] { return !exists(server->data / "recordings/gone"); }));
  EXPECT_TRUE(until([&] { return !exists(server->data / "recordings/old/old-000002.tick"); }));
  EXPECT_THAT(server->admin({"recordings"}).out,
              ::testing::ContainsRegex("old-000001.tick +2000000 +yes"));
}

TEST_F(Admin, ReadinessFailsWhileDrainingAndHealthWhenTicksStop) {
  const StallableServer stallable;
  EXPECT_EQ(stallable.run({"health", "--ready"}).status, 0);
  EXPECT_EQ(stallable.run({"admin", "drain"}).status, 0);
  EXPECT_THAT(stallable.run({"health", "--ready"}).err, HasSubstr("draining"));
  EXPECT_TRUE(eventually([&] { return stallable.run({"health"}).status == 0; }));
  EXPECT_TRUE(stallable.stall());
  stallable.release();
  EXPECT_TRUE(eventually([&] { return stallable.run({"health"}).status == 0; }));
}

TEST_F(Admin, MetricsCountWhatHappensAndKeepANameAsText) {
  start();
  ASSERT_EQ(call("POST", "/v1/rooms", {{"name", "a\"b"}}).status, 201);
  join({.room = "a\"b"});
  EXPECT_TRUE(until([&] { return metric(R"(sametick_players{room="a\"b"})") == 1; }));
  for (const char* sample :
       {"sametick_ticks_total", "sametick_tick_seconds_count", "sametick_sent_bytes_total",
        "sametick_received_bytes_total", R"(sametick_awake_entities{room="a\"b"})"})
    EXPECT_TRUE(until([&] { return metric(sample) > 0; })) << sample;

  const std::string manual = file_bytes(source_path("docs/hosting.md"));
  std::istringstream lines(send({"GET", "/metrics"}).body);
  for (std::string word; lines >> word;) {
    if (word != "TYPE" || !(lines >> word)) continue;
    EXPECT_NE(manual.find('`' + word + '`'), std::string::npos) << word;
  }
}

}  // namespace
}  // namespace sametick::testing
