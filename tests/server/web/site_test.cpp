#include "server/web/site.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

#include <sametick/sim/error.hpp>

#include "tests/support/callers/websocket_caller.hpp"
#include "tests/support/child.hpp"

namespace sametick::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct Fetched {
  std::string header(std::string_view name) const {
    return std::string(headers.find(name).value_or("none"));
  }

  int status = 0;
  http::ReceivedHeaders headers;
  std::string body;
};

class WebSite : public ::testing::Test {
 protected:
  WebSite() {
    folder.write("web/index.html", "<p>");
    folder.write("web/game.wasm", module);
  }

  void start(std::string_view proxies = "") {
    site.emplace(web::Page(folder.path() / "web"), bridge, net::parse_subnets(proxies),
                 Log([this](const LogEntry& entry) { logged.push_back(entry.line()); }));
    server.start(site->handlers());
  }
  void TearDown() override { server.stop(std::chrono::seconds(60)); }

  std::uint16_t port() const { return server.address().port; }

  Fetched exchange(std::string_view request) const {
    const TcpCaller caller(port(), request);
    std::string reply = caller.read_some();
    if (!reply.starts_with("HTTP/1.1 101")) reply += caller.read_all();
    http::Parser parser(http::Parser::Type::reply);
    parser.read(reply);
    if (parser.head() == nullptr) throw std::runtime_error("this is no reply: " + reply);
    return {parser.head()->status, parser.head()->headers,
            reply.substr(reply.find("\r\n\r\n") + 4)};
  }
  Fetched get(const std::string& target, const std::string& header = "X: x") const {
    return exchange("GET " + target + " HTTP/1.1\r\n" + header + "\r\n\r\n");
  }
  /// The status for a good handshake in which one part has been replaced.
  int status_with(std::string_view part, std::string_view replacement) const {
    std::string request = websocket_request();
    return exchange(request.replace(request.find(part), part.size(), replacement)).status;
  }

  const std::string module = std::string(100'000, '\0') + "end";
  ScratchFolder folder;
  std::vector<std::string> logged;
  websocket::Bridge bridge{{.sockets = 20, .sockets_per_address = 1}, [] {}};
  std::optional<web::Site> site;
  http::Server server{net::Endpoint{"127.0.0.1", 0}};
};

TEST_F(WebSite, EachKnownKindOfFileIsServedWithItsTypeAsItWasAtTheStart) {
  const std::map<std::string, std::string> types{{"a.html", "text/html; charset=utf-8"},
                                                 {"a b.js", "text/javascript; charset=utf-8"},
                                                 {"a.css", "text/css; charset=utf-8"},
                                                 {"a.wasm", "application/wasm"},
                                                 {"a.svg", "image/svg+xml"},
                                                 {"a.json", "application/json"}};
  for (const auto& [name, type] : types) folder.write("web/" + name, name);
  folder.write("web/empty.css", "");
  start();
  remove_all(folder.path() / "web");
  for (const auto& [name, type] : types) {
    const Fetched file = get(name == "a b.js" ? "/a%20b.js" : "/" + name);
    EXPECT_EQ(std::tuple(file.status, file.header("content-type"), file.body),
              std::tuple(200, type, name));
  }
  EXPECT_EQ(get("/empty.css", "Accept-Encoding: gzip").header("content-length"), "0");
  for (const char* target : {"/", "/?room=a/b&x", "/index.html"})
    EXPECT_EQ(get(target).body, "<p>");
}

TEST_F(WebSite, NothingElseInOrNearTheFolderIsServed) {
  for (const char* name : {"outside.js", "web/server.key", "web/.hidden.js", "web/deep.js/a.js"})
    folder.write(name, "secret");
  start();
  for (const char* target : {"/../outside.js", "/%2e%2e%2foutside.js", "/server.key", "/.hidden.js",
                             "/deep.js", "/deep.js/a.js", "//index.html", "/index.html%00", "*"})
    EXPECT_EQ(get(target).status, 404) << target;
}

TEST_F(WebSite, EveryReplyCarriesThePolicyRefusalsIncluded) {
  start();
  const std::map<int, Fetched> replies{
      {200, get("/")},
      {304, get("/", "If-None-Match: *")},
      {400, exchange("\x16\x03\x01 hello")},
      {404, get("/nothing")},
      {405, exchange("POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\n")},
      {411, get("/", "Transfer-Encoding: chunked")},
      {413, get("/", "Content-Length: 1")},
      {426, get("/play")},
      {431, get("/", "X: " + std::string(http::Parser::max_head_bytes, 'x'))}};
  for (const auto& [status, reply] : replies) {
    EXPECT_EQ(reply.status, status);
    EXPECT_EQ(reply.header("content-security-policy"),
              "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src "
              "'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
              "frame-ancestors 'none'");
    EXPECT_EQ(reply.header("x-content-type-options"), "nosniff");
    EXPECT_EQ(reply.header("referrer-policy"), "no-referrer");
  }
  EXPECT_EQ(replies.at(405).header("allow"), "GET, HEAD");
  EXPECT_EQ(replies.at(426).header("sec-websocket-version"), "13");
}

TEST_F(WebSite, AFileIsCompressedOnlyForThoseWhoAcceptThatAndWhereItHelps) {
  start();
  for (const std::string accepted : {"gzip", "br, GZIP;q=0.5", "*", "*;q=0, gzip ; q=1.0"}) {
    const Fetched file = get("/game.wasm", "Accept-Encoding: " + accepted);
    EXPECT_EQ(file.header("content-encoding"), "gzip") << accepted;
    EXPECT_EQ(file.header("vary"), "Accept-Encoding");
    EXPECT_LT(file.body.size(), 1000);
    gzFile packed = gzopen(folder.write("packed.gz", file.body).c_str(), "rb");
    std::string plain(module.size() + 1, ' ');
    plain.resize(gzfread(plain.data(), 1, plain.size(), packed));
    EXPECT_EQ(gzclose(packed), Z_OK);
    EXPECT_TRUE(plain == module);
  }
  for (const std::string accepted : {"", "br", "gzip;q=0", "*, gzip;q=0.000", "notgzip"})
    EXPECT_TRUE(get("/game.wasm", "Accept-Encoding: " + accepted).body == module) << accepted;
  EXPECT_EQ(get("/", "Accept-Encoding: gzip").body, "<p>");
}

TEST_F(WebSite, AFileThatTheBrowserHoldsIsNotSentAgainNorIsOneForAHead) {
  start();
  const std::string tag = get("/game.wasm").header("etag");
  for (const std::string& held : {tag, "W/" + tag, "\"other\", " + tag}) {
    const Fetched file = get("/game.wasm", "If-None-Match: " + held);
    EXPECT_EQ(
        std::tuple(file.status, file.header("etag"), file.header("content-length"), file.body),
        std::tuple(304, tag, "none", ""));
  }
  EXPECT_EQ(get("/", "If-None-Match: " + tag).status, 200);
  EXPECT_NE(get("/game.wasm", "Accept-Encoding: gzip").header("etag"), tag);
  const Fetched head = exchange("HEAD /game.wasm HTTP/1.1\r\n\r\n");
  EXPECT_EQ(std::tuple(head.status, head.header("content-length"), head.body),
            std::tuple(200, std::to_string(module.size()), ""));

  folder.write("web/game.wasm", module + "!");
  const web::Page newer(folder.path() / "web");
  EXPECT_EQ(newer.answer({.path = "/game.wasm", .headers = {{{"if-none-match", tag}}}})->status,
            200);
}

TEST_F(WebSite, AFolderWithNoIndexIsNoPageAndOneThatIsTooLargeIsAnError) {
  resize_file(folder.write("web/large.js", ""), web::Page::max_total_bytes + 1);
  EXPECT_THROW(web::Page(folder.path() / "web"), Error);
  remove(folder.path() / "web/index.html");
  start();
  EXPECT_THAT(get("/").body, HasSubstr("not installed"));
  EXPECT_EQ(get("/game.wasm").status, 404);
  EXPECT_EQ(exchange(websocket_request()).status, 101);
}

TEST_F(WebSite, AHandshakeIsAnsweredAsInTheRfcAndTakesUpNoExtension) {
  start();
  const Fetched reply =
      exchange(websocket_request("Sec-WebSocket-Extensions: permessage-deflate\r\n"));
  EXPECT_EQ(reply.status, 101);
  EXPECT_EQ(reply.header("sec-websocket-accept"), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(reply.header("connection"), "Upgrade");
  EXPECT_EQ(reply.header("upgrade"), "websocket");
  EXPECT_EQ(reply.header("sec-websocket-extensions"), "none");
  EXPECT_EQ(reply.header("content-length"), "none");
  EXPECT_EQ(status_with("Connection: Upgrade", "connection: keep-alive, upgrade"), 101);
  EXPECT_EQ(status_with("Upgrade: websocket", "Upgrade: WebSocket"), 101);
  EXPECT_EQ(status_with("/play", "/play?room=a"), 101);
}

TEST_F(WebSite, AHandshakeThatLacksAnythingOpensNoSocket) {
  start();
  EXPECT_EQ(status_with("GET", "HEAD"), 426);
  EXPECT_EQ(status_with("GET", "POST"), 405);
  EXPECT_EQ(status_with("HTTP/1.1", "HTTP/1.0"), 426);
  EXPECT_EQ(status_with("Connection: Upgrade", "Connection: close"), 426);
  EXPECT_EQ(status_with("Upgrade: websocket", "Upgrade: h2c"), 426);
  EXPECT_EQ(status_with("Version: 13", "Version: 8"), 426);
  EXPECT_EQ(status_with("Host", "Guest"), 400);
  EXPECT_EQ(status_with("Key: dGhl", "Key: "), 400);
  EXPECT_EQ(status_with("Key", "Lock"), 400);
  EXPECT_EQ(status_with("/play", "/other"), 404);
  EXPECT_EQ(bridge.metrics().open, 0);
}

TEST_F(WebSite, OnlyTheServersOwnPageMayOpenItsWebSocket) {
  start();
  const auto status_for = [&](const std::string& host, const std::string& origin) {
    return status_with("game.example", host + "\r\nOrigin: " + origin);
  };
  EXPECT_EQ(status_for("game.example:4747", "http://game.example:4747"), 101);
  EXPECT_EQ(status_for("[::1]:4747", "http://[::1]:4747"), 101);
  EXPECT_EQ(status_for("Game.Example", "https://game.example"), 101);
  EXPECT_EQ(status_for("game.example:443", "https://game.example"), 101);
  for (const char* origin : {"http://other.example:4747", "http://game.example", "null", "",
                             "http://game.example:47470", "http://game.example:4747.other.example"})
    EXPECT_EQ(status_for("game.example:4747", origin), 403) << origin;
  server.stop(std::chrono::seconds(60));
  EXPECT_THAT(logged, ElementsAre(HasSubstr("from a page at \"http://other.example:4747\"")));
}

TEST_F(WebSite, TheLimitsOnSocketsCountTheAddressThatANamedProxyForwards) {
  start("127.0.0.1");
  const auto reply_for = [&](const std::string& address) {
    const std::size_t before = bridge.metrics().open;
    const WebSocketCaller caller(port(), "X-Forwarded-For: " + address + "\r\n");
    if (caller.reply_head().starts_with("HTTP/1.1 101"))
      eventually([&] { return bridge.metrics().open > before; });
    return caller.reply_head();
  };
  EXPECT_THAT(reply_for("192.0.2.0"), StartsWith("HTTP/1.1 101"));
  EXPECT_THAT(reply_for("192.0.2.0"), StartsWith("HTTP/1.1 429"));
  EXPECT_THAT(reply_for("unknown"), StartsWith("HTTP/1.1 400"));
  for (int number = 1; number < 20; ++number)
    EXPECT_THAT(reply_for("192.0.2." + std::to_string(number)), StartsWith("HTTP/1.1 101"));
  EXPECT_THAT(reply_for("192.0.2.20"), StartsWith("HTTP/1.1 503"));
  EXPECT_EQ(get("/").status, 200);
}

}  // namespace
}  // namespace sametick::testing
