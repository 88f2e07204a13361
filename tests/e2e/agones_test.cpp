#include <mutex>

#include "server/http/server.hpp"
#include "tests/e2e/hosted.hpp"
#include "tests/e2e/stallable_server.hpp"

namespace sametick::testing {
namespace {

/// Answers as the sidecar does, but fails the first two calls to each route.
class Sidecar {
 public:
  explicit Sidecar(std::uint16_t port, std::string state = "Scheduled")
      : state_(std::move(state)), server_({"127.0.0.1", port}) {
    server_.start({[](const http::Request& /*request*/) { return std::nullopt; },
                   [this](const http::Request& request) { return answer(request); }});
  }

  std::uint16_t port() const { return server_.address().port; }
  std::string state() {
    const std::lock_guard lock(mutex_);
    return state_;
  }
  int calls(const std::string& route) {
    const std::lock_guard lock(mutex_);
    return calls_[route];
  }
  std::string counter(const std::string& name) {
    const std::lock_guard lock(mutex_);
    return bodies_["PATCH /v1beta1/counters/" + name];
  }

 private:
  http::Reply answer(const http::Request& request) {
    const std::lock_guard lock(mutex_);
    const std::string route = request.method + " " + request.path;
    if (++calls_[route] <= 2) return {500, "{}"};
    if (route == "GET /gameserver") return {200, Json{{"status", {{"state", state_}}}}.dump()};
    if (request.body.empty()) return {400, "{}"};
    bodies_[route] = request.body;
    if (route == "POST /ready") state_ = "Ready";
    if (route == "POST /allocate") state_ = "Allocated";
    if (route == "POST /shutdown") state_ = "Shutdown";
    return {200, "{}"};
  }

  std::mutex mutex_;
  std::string state_;
  std::map<std::string, int> calls_;
  std::map<std::string, std::string> bodies_;
  http::Server server_;
};

class Agones : public Hosted {
 protected:
  void start_beside(std::uint16_t port) {
    start({"--idle-seconds", "1", "--max-players", "4"},
          {{"AGONES_SDK_HTTP_PORT=" + std::to_string(port)}});
  }
};

TEST_F(Agones, AServerGoesThroughItsLifeWithASidecarThatStartsLateAndFails) {
  const std::uint16_t port = Sidecar(0).port();
  start_beside(port);
  ASSERT_TRUE(until([&] { return server->child.err().find("Agones: ") != std::string::npos; }));
  Sidecar sidecar(port);
  ASSERT_TRUE(
      until([&] { return sidecar.state() == "Ready" && sidecar.calls("POST /health") > 3; }));
  EXPECT_TRUE(
      until([&] { return sidecar.counter("rooms") == R"({"count":"1","capacity":"256"})"; }));

  client::Client& player = join();
  EXPECT_TRUE(until([&] { return sidecar.state() == "Allocated"; }));
  EXPECT_EQ(sidecar.counter("players"), R"({"count":"1","capacity":"4"})");
  player.leave();
  ASSERT_TRUE(until([&] { return !server->child.is_running(); }));
  EXPECT_EQ(server->child.wait().status, 0);
  EXPECT_EQ(sidecar.state(), "Shutdown");
}

TEST_F(Agones, HealthIsSentOnlyWhileTicksAdvance) {
  Sidecar sidecar(0);
  StallableServer talker({{"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port())}});
  const auto after_looks = [&](int count) {
    const int wanted = sidecar.calls("GET /gameserver") + count;
    EXPECT_TRUE(eventually([&] { return sidecar.calls("GET /gameserver") >= wanted; }));
    return sidecar.calls("POST /health");
  };
  ASSERT_TRUE(eventually([&] { return sidecar.state() == "Ready"; }));
  after_looks(1);
  ASSERT_TRUE(talker.stall());
  const int stalled_at = after_looks(2);
  EXPECT_EQ(after_looks(2), stalled_at);
  talker.release();
  EXPECT_TRUE(eventually([&] { return sidecar.calls("POST /health") > stalled_at; }));
}

TEST_F(Agones, OneThatIsAllocatedAlreadyIsNotOfferedAgainAndEndsIfNobodyComes) {
  Sidecar sidecar(0, "Allocated");
  start_beside(sidecar.port());
  ASSERT_TRUE(until([&] { return !server->child.is_running(); }));
  EXPECT_EQ(sidecar.calls("POST /ready"), 0);
  EXPECT_EQ(sidecar.state(), "Shutdown");
}

}  // namespace
}  // namespace sametick::testing
