#include <gmock/gmock.h>
#include <poll.h>

#include <atomic>
#include <deque>
#include <future>

#include "server/http/client.hpp"
#include "server/http/server.hpp"
#include "tests/support/callers/tcp_caller.hpp"
#include "tests/support/child.hpp"

namespace sametick::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// A server that echoes a request. `/wait` waits for `release`, and `/file` and `/large` send those
/// members.
class Http : public ::testing::Test {
 protected:
  void start(const http::Limits& limits = {.request_time = 10min}) {
    server.emplace(net::Endpoint{"127.0.0.1", 0}, limits);
    server->start(
        {.guard = [](const http::Request& request) -> std::optional<http::Reply> {
           if (request.token == "wrong") return http::Reply{401, "no"};
           return std::nullopt;
         },
         .answer = [this, gate = released](const http::Request& request) -> http::Reply {
           if (request.path == "/file") return {.file = file};
           if (request.path == "/large") return {.shared_body = large};
           if (request.path == "/wait") {
             ++waiting;
             gate.wait();
           }
           return {200, request.method + " " + request.path + " " + request.body};
         },
         .trusts = [](const http::Request& request) { return request.token == "right"; }});
  }
  TcpCaller call(std::string_view bytes) const { return TcpCaller(server->address().port, bytes); }
  http::Reply send(const http::Request& request) const {
    return http::send(server->address(), request, 60s);
  }

  ScratchFolder folder;
  std::filesystem::path file = folder.path() / "file";
  const std::string large = std::string(1024 * 1024, 'x');
  std::atomic<int> waiting = 0;
  std::optional<http::Server> server;
  std::promise<void> release;
  std::shared_future<void> released = release.get_future();
};

TEST(RequestReader, ReadsTheSameRequestWhereverItIsCut) {
  const std::string text =
      "PUT /a%20b%2/%zz+?c=d HTTP/1.1\r\nEmpty:\r\nAUTHORIZATION:  bearer key \r\nUpgrade: h2c\r\n"
      "Connection: Upgrade\r\nContent-Length: 4\r\n\r\nbody";
  const http::Guard open = [](const http::Request& /*request*/) { return std::nullopt; };
  for (std::size_t cut = 1; cut < text.size(); ++cut) {
    http::RequestReader reader(open);
    EXPECT_FALSE(reader.read(text.substr(0, cut)) || reader.is_complete());
    EXPECT_FALSE(reader.read(text.substr(cut) + "GET /next HTTP/1.1\r\n\r\n"));
    ASSERT_TRUE(reader.is_complete());
    const http::Request& request = reader.request();
    EXPECT_EQ(std::tie(request.method, request.path, request.token, request.body),
              std::tuple("PUT", "/a b%2/%zz+", "key", "body"));
  }
}

TEST(HttpParser, JoinsTheChunksOfAReplyAndNoticesOneThatIsCutShort) {
  using State = http::Parser::State;
  const std::string head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n";
  http::Parser whole(http::Parser::Type::reply);
  EXPECT_EQ(whole.read(head + "1\r\nc\r\n0\r\n\r\n"), State::complete);
  EXPECT_EQ(whole.take_body(), "abc");
  http::Parser cut(http::Parser::Type::reply);
  EXPECT_EQ(cut.read(head), State::in_body);
  EXPECT_EQ(cut.read({}), State::malformed);
}

TEST_F(Http, AHeadAndABodyMayReachTheirLimitsAndNotPassThem) {
  start();
  const auto head_of = [](std::size_t bytes) {
    const std::string opening = "GET / HTTP/1.1\r\nX: ";
    return opening + std::string(bytes - opening.size() - 4, 'x') + "\r\n\r\n";
  };
  EXPECT_THAT(call(head_of(http::Parser::max_head_bytes)).read_all(), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(call(head_of(http::Parser::max_head_bytes + 1)).read_all(),
              StartsWith("HTTP/1.1 431"));
  EXPECT_EQ(send({"POST", "/", std::string(http::max_body_bytes, 'x')}).status, 200);
  EXPECT_EQ(send({"POST", "/", std::string(http::max_body_bytes + 1, 'x')}).status, 413);
  EXPECT_THAT(call("\x16\x03\x01 hello").read_all(), StartsWith("HTTP/1.1 400"));
}

TEST_F(Http, TheGuardAnswersBeforeABodyIsSent) {
  start();
  const std::string head = "POST / HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\n";
  EXPECT_THAT(call(head + "Authorization: Bearer wrong\r\n\r\n").read_all(),
              ::testing::AllOf(StartsWith("HTTP/1.1 401"), HasSubstr("WWW-Authenticate: Bearer")));
  const TcpCaller caller = call(head + "\r\n");
  EXPECT_EQ(caller.read_some(), "HTTP/1.1 100 Continue\r\n\r\n");
  caller.send("{}");
  EXPECT_THAT(caller.read_all(), EndsWith("POST / {}"));
}

TEST_F(Http, ARequestHasOneTimeLimitHoweverSteadilyItTrickles) {
  start({.request_time = 100ms});
  const TcpCaller caller = call("GET / HTTP/1.1\r\nX: ");
  EXPECT_TRUE(eventually([&] { return caller.has_news() || !caller.send("x"); }));
  EXPECT_THAT(caller.read_all(), StartsWith("HTTP/1.1 408"));
}

TEST_F(Http, SlowCallersGiveWayToNewOnesAndATrustedOneDoesNot) {
  start({.connections = 8, .request_time = 10min});
  const TcpCaller trusted = call(
      "POST / HTTP/1.1\r\nAuthorization: Bearer right\r\n"
      "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  trusted.read_some();
  std::deque<TcpCaller> slow;
  for (int count = 0; count < 50; ++count) slow.push_back(call("GET / HTTP/1.1\r\nX: "));
  EXPECT_EQ(send({"GET", "/"}).status, 200);
  EXPECT_EQ(slow.front().read_all(), "");
  EXPECT_FALSE(slow.back().has_news());
  trusted.send("{}");
  EXPECT_THAT(trusted.read_all(), EndsWith("POST / {}"));
}

TEST_F(Http, AnAddressWithManyConnectionsDisplacesOnlyItsOwn) {
  start({.connections = 8, .request_time = 10min});
  const TcpCaller neighbour(server->address().port, "GET /mine HTTP/1.1\r\n", 2);
  std::deque<TcpCaller> crowd;
  for (int count = 0; count < 50; ++count) crowd.push_back(call("GET"));
  EXPECT_EQ(send({"GET", "/"}).status, 200);
  neighbour.send("\r\n");
  EXPECT_THAT(neighbour.read_all(), EndsWith("GET /mine "));
}

TEST_F(Http, TrustedRequestsThatWaitHoldUpNoOtherAndAreAnsweredBeforeAStop) {
  start();
  std::deque<TcpCaller> callers;
  for (int count = 0; count < 8; ++count)
    callers.push_back(call("GET /wait HTTP/1.1\r\nAuthorization: Bearer right\r\n\r\n"));
  const TcpCaller idle = call("GET");
  EXPECT_TRUE(eventually([&] { return waiting == 4; }));
  EXPECT_EQ(send({"GET", "/"}).status, 200);
  EXPECT_FALSE(server->stop({}));
  EXPECT_EQ(idle.read_all(), "");
  release.set_value();
  for (const TcpCaller& caller : callers)
    EXPECT_THAT(caller.read_all(), StartsWith("HTTP/1.1 200"));
  EXPECT_TRUE(server->stop(60s));
}

TEST_F(Http, AFileComesWholeAndOneThatShrinksIsNotTakenForWhole) {
  start();
  EXPECT_EQ(send({"GET", "/file"}).status, 404);
  std::string bytes;
  for (int number = 0; number < 50'000; ++number) bytes += std::to_string(number);
  folder.write("file", bytes);
  EXPECT_TRUE(send({"GET", "/file"}).body == bytes);
  EXPECT_THAT(
      call("HEAD /file HTTP/1.1\r\n\r\n").read_all(),
      ::testing::AllOf(HasSubstr("Length: " + std::to_string(bytes.size())), EndsWith("\r\n\r\n")));

  resize_file(file, 1024 * 1024 * 1024);
  EXPECT_THROW(http::send(server->address(), {"GET", "/file"}, 60s,
                          [&](std::string_view /*piece*/) { resize_file(file, 0); }),
               std::runtime_error);
}

TEST_F(Http, ACallerThatStopsReadingIsResetAndLeavesNothingWithTheSystem) {
  start({.request_time = 10min, .write_time = 100ms});
  const TcpCaller stalled = call("GET /large HTTP/1.1\r\n\r\n");
  pollfd reset{stalled.descriptor(), 0};
  ASSERT_EQ(poll(&reset, 1, 60'000), 1);
  EXPECT_LT(stalled.read_all().size(), large.size());
  start();
  EXPECT_TRUE(send({"GET", "/large"}).body == large);
}

TEST_F(Http, AClientGivesUpOnAServerThatSaysNothing) {
  start();
  EXPECT_THROW(http::send(server->address(), {"GET", "/wait"}, 50ms), std::runtime_error);
  release.set_value();
  EXPECT_THROW(http::Server(server->address()), std::runtime_error);
}

}  // namespace
}  // namespace sametick::testing
