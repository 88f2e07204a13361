#include <deque>
#include <fstream>

#include "server/http/client.hpp"
#include "server/http/server.hpp"
#include "tests/e2e/browser_client.hpp"
#include "tests/e2e/hosted.hpp"

namespace sametick::testing {
namespace {

class WebListener : public Hosted {
 protected:
  void start_with_page(Words flags = {}) {
    flags.insert(flags.end(), {"--web-dir", page});
    start(std::move(flags));
    web_port = net::Endpoint::parse(server->address()).port;
  }

  /// Returns once it plays, or never will.
  BrowserClient& visit(const client::Options& options, const std::string& forwarded_for = {}) {
    BrowserClient& browser = browsers.emplace_back(
        driver, web_port, options,
        forwarded_for.empty() ? "" : "X-Forwarded-For: " + forwarded_for + "\r\n");
    until([&] { return browser.plays() || browser.client.status().over(); });
    return browser;
  }

  static http::Reply fetch(const std::string& address,
                           const http::Request& request = {"GET", "/"}) {
    return http::send(net::Endpoint::parse(address), request, std::chrono::seconds(60));
  }

  Json player(const std::string& name) const {
    const Json list = Json::parse(call("GET", "/v1/players").body);
    for (const Json& one : list["players"])
      if (one["name"] == name) return one;
    return {};
  }

  bool serves_browsers() const { return Json::parse(server->child.out()).contains("web"); }

  const std::filesystem::path page = folder.write("web/index.html", "the page").parent_path();
  std::uint16_t web_port = 0;
  std::deque<BrowserClient> browsers;
};

std::size_t socket_count(const std::string& process) {
  std::error_code closed;
  return static_cast<std::size_t>(std::ranges::count_if(
      std::filesystem::directory_iterator("/proc/" + process + "/fd"), [&](const auto& entry) {
        return read_symlink(entry, closed).string().starts_with("socket:");
      }));
}

TEST_F(WebListener, ABrowserPlaysBesideATerminalAndIsToldWhenTheServerStops) {
  start_with_page();
  EXPECT_EQ(server->field("web"), server->address());
  EXPECT_THAT(server->child.err(),
              HasSubstr("in a browser at http://" + server->address() + "/\n"));
  EXPECT_EQ(fetch(server->address()).body, "the page");

  BrowserClient& browser = visit({.name = "web", .server_key = server->field("key")});
  ASSERT_TRUE(browser.plays());
  EXPECT_GT(metric("sametick_received_datagrams_total"), 2);
  client::Client& terminal = join({.name = "tty"});
  Input input;
  input.set_move({1, 0});
  browser.client.set_input(input);
  browser.client.chat("hello");
  EXPECT_TRUE(until([&] {
    return std::ranges::any_of(terminal.take_chat(),
                               [](const shown::ChatLine& line) { return line.text == "hello"; });
  }));
  EXPECT_TRUE(until([&] { return browser.client.snapshot().eye.x > 7; }));
  EXPECT_EQ(player("web")["transport"], "websocket");
  EXPECT_EQ(player("tty")["transport"], "udp");
  EXPECT_EQ(metric("sametick_players{room=\"main\"}"), 2);
  EXPECT_EQ(metric("sametick_websockets"), 1);

  EXPECT_EQ(stop().status, 0);
  EXPECT_TRUE(until([&] { return browser.close.has_value(); }));
  EXPECT_EQ(browser.close, WebSocketFrame::closing(1001));
  EXPECT_EQ(browser.client.status().cause, client::Cause::server_stopped);
}

TEST_F(WebListener, AConnectionMovesToANewWebSocketAndKeepsItsSeat) {
  start_with_page();
  BrowserClient& browser = visit({.name = "web"});
  const Json address = player("web")["address"];
  browser.socket = WebSocketCaller(web_port);
  const std::uint64_t snapshots = browser.client.statistics().snapshots;
  EXPECT_TRUE(until([&] { return browser.client.statistics().snapshots > snapshots + 5; }));
  EXPECT_EQ(browser.client.statistics().reconnections, 0);
  EXPECT_NE(player("web")["address"], address);
  EXPECT_EQ(metric("sametick_websockets"), 1);
}

TEST_F(WebListener, ItOffersNothingOfTheAdminApiEvenWithTheToken) {
  const std::string token = "a-token-of-enough-length";
  start_with_page({"--admin-token", token});
  for (const char* path : {"/metrics", "/healthz", "/readyz", "/v1/rooms"}) {
    EXPECT_EQ(fetch(server->field("http"), {"GET", path, "", token}).status, 200) << path;
    EXPECT_EQ(fetch(server->field("web"), {"GET", path, "", token}).status, 404) << path;
  }
  EXPECT_EQ(fetch(server->field("web"), {"POST", "/v1/rooms", "{}", token}).status, 405);
}

TEST_F(WebListener, LimitsAndBansHoldForTheAddressThatANamedProxyForwards) {
  start_with_page({"--trusted-proxies", "127.0.0.0/8", "--connections-per-address", "1"});
  const BrowserClient& first = visit({.name = "first"}, "192.0.2.1");
  EXPECT_THAT(player("first")["address"].get<std::string>(), ::testing::StartsWith("192.0.2.1:"));
  EXPECT_EQ(visit({.name = "second"}, "127.0.0.1, 192.0.2.1").client.status().cause,
            client::Cause::rate_limited);
  EXPECT_THAT(WebSocketCaller(web_port, "X-Forwarded-For: 192.0.2.1\r\n").reply_head(),
              HasSubstr(" 429 "));
  EXPECT_EQ(metric("sametick_websocket_rejections_total{reason=\"address_limit\"}"), 1);
  const BrowserClient& other = visit({.name = "other"}, "192.0.2.2");

  EXPECT_EQ(server->admin({"ban", "first", "--by-address"}).status, 0);
  EXPECT_TRUE(until([&] { return first.client.status().cause == client::Cause::banned; }));
  EXPECT_EQ(server->admin({"ban", "192.0.2.3"}).status, 0);
  EXPECT_EQ(visit({.name = "third"}, "192.0.2.3").client.status().cause, client::Cause::banned);
  EXPECT_TRUE(other.plays());
}

TEST_F(WebListener, AForwardedAddressFromAnyoneElseEscapesNoBan) {
  start_with_page();
  EXPECT_EQ(server->admin({"ban", "127.0.0.1"}).status, 0);
  EXPECT_EQ(visit({}, "192.0.2.1").client.status().cause, client::Cause::banned);
  EXPECT_TRUE(
      until([&] { return server->child.err().find("trusted_proxies") != std::string::npos; }));
}

TEST_F(WebListener, BrowsersThatStopReadingOrBreakARuleGoWhileTheOthersPlayOn) {
  start_with_page();
  BrowserClient& stalled = visit({.name = "stalled", .reconnect_timeout = {}});
  const BrowserClient& other = visit({.name = "other"});
  stalled.reads = false;
  WebSocketCaller rude(web_port);
  rude.send(std::string(2000, 'x'));
  EXPECT_EQ(rude.next(), WebSocketFrame::closing(1009));
  EXPECT_EQ(metric("sametick_websocket_rejections_total{reason=\"bad_frame\"}"), 1);

  EXPECT_TRUE(until([&] { return player("stalled")["role"] != "player"; }));
  EXPECT_TRUE(other.plays());
  EXPECT_EQ(other.client.statistics().reconnections, 0);
}

TEST_F(WebListener, ATakenPortIsAWarningAndTerminalsStillPlay) {
  const http::Server squatter(net::Endpoint{"127.0.0.1", 0});
  start_with_page({"--web", squatter.address().text()});
  EXPECT_FALSE(serves_browsers());
  EXPECT_THAT(server->child.err(), ::testing::ContainsRegex("warning .* browsers cannot join"));
  EXPECT_EQ(join().status().state, client::State::playing);
}

TEST_F(WebListener, AnAdminApiOnTheGamesPortNumberKeepsThatPort) {
  start_with_page();
  const std::string address = server->address();
  stop();
  start_with_page({"--listen", address, "--http", address});
  EXPECT_FALSE(serves_browsers());
  EXPECT_EQ(fetch(address, {"GET", "/healthz"}).status, 200);
}

TEST_F(WebListener, NothingListensIfItIsOffOrThereIsNoPageUnlessAnAddressIsGiven) {
  const auto sockets = [&] { return socket_count(std::to_string(server->child.id())); };
  start_with_page({"--http", "off"});
  const std::size_t with_listener = sockets();
  stop();
  start_with_page({"--http", "off", "--web", "off"});
  EXPECT_EQ(sockets(), with_listener - 1);
  stop();
  remove(page / "index.html");
  start_with_page({"--http", "off"});
  EXPECT_EQ(sockets(), with_listener - 1);
  EXPECT_THAT(server->child.err(), HasSubstr("the page for browsers is not installed"));
  stop();

  start_with_page({"--web", "127.0.0.1:0"});
  web_port = net::Endpoint::parse(server->field("web")).port;
  EXPECT_EQ(fetch(server->field("web")).status, 404);
  EXPECT_TRUE(visit({}).plays());
}

TEST_F(WebListener, AnInstalledProgramFindsThePageBesideItsGames) {
  const std::filesystem::path program = folder.path() / "bin/sametick-server";
  create_directories(program.parent_path());
  copy_file(program_path("sametick-server"), program);
  folder.write("share/sametick/web/index.html", "installed");
  Child child(program.string(), {"serve", "--json", "--listen", "127.0.0.1:0", "--http", "off",
                                 "--game", probe_game(), "--data", folder.path() / "data"});
  ASSERT_TRUE(eventually([&] { return child.out().ends_with('\n'); }));
  EXPECT_EQ(fetch(Json::parse(child.out())["web"]).body, "installed");
}

TEST_F(WebListener, TheServerOfALocalMatchHasNoListener) {
  Child client("sametick", {"headless", "--local", "--game", probe_game()},
               {.variables = {"SAMETICK_WEB=127.0.0.1:0", "SAMETICK_WEB_DIR=" + page.string()}});
  ASSERT_TRUE(eventually([&] { return !client.out().empty(); }));
  const std::string id = std::to_string(client.id());
  std::string local_server;
  ASSERT_TRUE(std::ifstream("/proc/" + id + "/task/" + id + "/children") >> local_server);
  EXPECT_EQ(socket_count(local_server), 1);
}

TEST_F(WebListener, ARecordingIsServedWithThePageAndItsTimeline) {
  start({"--run-empty"});
  ASSERT_TRUE(until([&] { return room()["tick"] > 10; }));
  stop();
  Child replay("sametick-server",
               {"replay", "serve", server->data / "recordings/main/main-000001.tick", "--json",
                "--web-dir", page});
  ASSERT_TRUE(eventually([&] { return replay.out().ends_with('\n'); }));
  const Json ready = Json::parse(replay.out());
  EXPECT_EQ(fetch(ready["web"]).body, "the page");
  web_port = ready["port"];
  const BrowserClient& browser = visit({.spectate = true});
  EXPECT_TRUE(browser.plays());
  EXPECT_TRUE(until([&] { return browser.client.timeline().recording; }));
}

}  // namespace
}  // namespace sametick::testing
