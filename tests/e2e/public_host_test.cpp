#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <deque>

#include "protocol/udp/socket.hpp"
#include "tests/e2e/hosted.hpp"
#include "tests/support/callers/tcp_caller.hpp"

// What a server must stand, and keep to itself, with no setting changed.

namespace sametick::testing {
namespace {

using PublicHost = Hosted;
using std::filesystem::perms;

bool is_private(const std::filesystem::path& path) {
  return (status(path).permissions() & (perms::group_all | perms::others_all)) == perms::none;
}

TEST_F(PublicHost, AllThatAServerAndAClientStoreIsForTheirOwnerAlone) {
  const mode_t usual_mask = umask(0);
  start();
  const Exited played = Child("sametick", {"headless", server->address(), "--ticks", "3",
                                           "--key-file", folder.path() / "keys/key",
                                           "--known-servers", folder.path() / "known/servers"})
                            .wait();
  ASSERT_EQ(played.status, 0) << played.err;
  ASSERT_EQ(call("POST", "/v1/rooms", {{"name", "den"}, {"password", "sesame"}}).status, 201);
  ASSERT_TRUE(until([&] { return exists(server->data / "recordings/main/game"); }));
  EXPECT_EQ(server->admin({"download", "main-000001.tick", folder.path() / "copy.tick"}).status, 0);
  EXPECT_EQ(run_server_program(
                {"replay", "trim", folder.path() / "copy.tick", folder.path() / "part.tick"})
                .status,
            0);
  EXPECT_EQ(stop().status, 0);
  umask(usual_mask);

  int seen = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    ++seen;
    EXPECT_TRUE(is_private(entry.path()) || entry.path().filename() == ".gitignore")
        << entry.path();
  }
  EXPECT_GE(seen, 14);
  EXPECT_EQ(file_bytes(server->data / ".gitignore"), "*\n");
}

TEST_F(PublicHost, AnOpenDataFolderIsClosedAndOneThatHoldsOtherThingsOnlyInItsOwnParts) {
  folder.write("data/.gitignore", "*.bak");
  for (const bool is_shared : {true, false}) {
    const std::filesystem::path data = folder.path() / "data";
    const std::filesystem::path other = folder.write("data/notes.txt", "");
    if (!is_shared) remove(other);
    create_directories(data / "recordings");
    for (const auto& path : {data, data / "recordings"}) permissions(path, perms::all);
    start();
    EXPECT_TRUE(is_private(data / "recordings"));
    EXPECT_EQ(is_private(data), !is_shared);
    EXPECT_THAT(file_bytes(data / ".gitignore"),
                HasSubstr(is_shared ? "\n/server.key\n" : "\n*\n"));
    stop();
  }
}

TEST_F(PublicHost, TheTokenOfABackupOrOfAServerThatHasDiedIsSentNowhere) {
  start({"--no-record"});
  const std::filesystem::path backup = folder.path() / "backup";
  std::filesystem::copy(server->data, backup);
  const Exited by_backup = run_server_program({"admin", "--data", backup, "status"});
  server->child.signal(SIGKILL);
  server->child.wait();
  for (const Exited& asked : {by_backup, server->admin({"status"})}) {
    EXPECT_EQ(asked.status, 1);
    EXPECT_THAT(asked.err, HasSubstr("no server is running on this data folder"));
  }
}

TEST_F(PublicHost, APlayerWhoIsBannedInAPauseHasNoSeatAfterARestart) {
  start({"--max-players", "1"});
  join({.name = "Ann"});
  for (const Words& command : {Words{"pause", "main"}, Words{"ban", "Ann"}})
    ASSERT_EQ(server->admin(command).status, 0);
  stop();
  start({"--max-players", "1"});
  EXPECT_EQ(room()["players"], 0);
}

TEST_F(PublicHost, LoadBotsGiveAPasswordOnlyToTheRoomsThatHaveOne) {
  start();
  ASSERT_EQ(call("POST", "/v1/rooms", {{"name", "den"}, {"password", "sesame"}}).status, 201);
  for (const char* password : {"", "sesame"}) {
    const Exited ran = Child("sametick", {"bots", server->address(), "--all-rooms", "--count", "2",
                                          "--seconds", "1", "--password", password})
                           .wait();
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  }
  EXPECT_GT(room("den")["tick"], 10);
}

TEST_F(PublicHost, ALogThatNobodyReadsStopsNeitherTheGameNorAStop) {
  const std::string log = folder.path() / "log";
  mkfifo(log.c_str(), 0600);
  const Descriptor unread(open(log.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  while (write(unread.get(), "x", 1) == 1) continue;
  const std::string data = folder.path() / "data";
  constexpr const char* script =
      R"(exec "$0" serve --json --listen 127.0.0.1:0 --http 127.0.0.1:0 )"
      R"(--game "$1" --data "$2" 2>"$3")";
  Child child("/bin/sh", {"-c", script, program_path("sametick-server"), probe_game(), data, log});
  ASSERT_TRUE(eventually([&] { return child.out().ends_with('\n'); }));
  const std::string address = Json::parse(child.out())["address"];
  EXPECT_EQ(Child("sametick", {"headless", address, "--ticks", "10"}).wait().status, 0);
  EXPECT_EQ(run_server_program({"health", "--data", data}).status, 0);
  child.signal(SIGTERM);
  ASSERT_TRUE(eventually([&] { return !child.is_running(); }));
  EXPECT_EQ(child.wait().status, 0);
}

TEST_F(PublicHost, UnderNohupAHangupChangesNothing) {
  const auto usual = std::signal(SIGHUP, SIG_IGN);
  start();
  std::signal(SIGHUP, usual);
  server->child.signal(SIGHUP);
  EXPECT_EQ(join().status().state, client::State::playing);
  EXPECT_THAT(stop().err, ::testing::AllOf(HasSubstr("on SIGTERM"), Not(HasSubstr("SIGHUP"))));
}

TEST_F(PublicHost, AReceiveBufferThatIsTooSmallIsLoggedWithTheRemedy) {
  const bool is_small = net::UdpSocket::listen({"127.0.0.1", 0}).receive_buffer_bytes() <
                        net::UdpSocket::server_buffer_bytes;
  start();
  EXPECT_EQ(server->child.err().find("sysctl -w net.core.rmem_max=4194304") != std::string::npos,
            is_small);
}

TEST_F(PublicHost, AThousandSlowCallersStopNeitherHealthNorTheApiNorTheGame) {
  ASSERT_GE(net::raise_descriptor_limit(), 1024U);
  start();
  client::Client& player = join();
  const double usual_descriptors = metric("process_open_fds");
  const std::uint16_t port = net::Endpoint::parse(server->field("http")).port;
  std::deque<TcpCaller> callers;
  for (int count = 0; count < 1000; ++count)
    callers.emplace_back(port, "GET /healthz HTTP/1.1\r\nX: " + std::string(15'000, 'x'));
  EXPECT_EQ(send({"GET", "/healthz"}).status, 200);
  EXPECT_EQ(room()["players"], 1);
  EXPECT_LT(metric("process_open_fds"), usual_descriptors + 260);
  const Tick before = player.snapshot().tick;
  EXPECT_TRUE(until([&] { return player.snapshot().tick > before + 10; }));
  EXPECT_EQ(stop().status, 0);
}

}  // namespace
}  // namespace sametick::testing
