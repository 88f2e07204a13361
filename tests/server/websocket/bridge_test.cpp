#include "server/websocket/bridge.hpp"

#include <gmock/gmock.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <deque>
#include <thread>

#include "server/websocket/socket.hpp"
#include "tests/support/callers/websocket_caller.hpp"
#include "tests/support/child.hpp"

namespace sametick::testing {
namespace {

using namespace std::chrono_literals;
using websocket::Rejection;

/// A bridge on virtual time, with real connections over loopback.
class WebSocketBridge : public ::testing::Test {
 protected:
  WebSocketBridge() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener.get(), any, length) != 0 || listen(listener.get(), 8) != 0 ||
        getsockname(listener.get(), any, &length) != 0)
      throw std::runtime_error("cannot listen on loopback");
    port = ntohs(address.sin_port);
    start({});
  }

  void start(const websocket::Limits& limits) {
    bridge.emplace(limits, [this] { ++wakes; });
  }

  static net::Address at(const char* ip) { return net::Address::parse_ip(ip, 5000).value(); }

  WebSocketCaller connect(const char* ip = "192.0.2.1") {
    TcpCaller caller(port);
    server_end = accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC);
    bridge->adopt(now, Descriptor(server_end), at(ip));
    return WebSocketCaller(std::move(caller));
  }

  bool receive_until(const std::function<bool()>& condition) {
    return eventually([&] {
      while (!condition() && receive() > 0) {
      }
      return condition();
    });
  }

  std::size_t receive() {
    return bridge->receive(now,
                           [&](const net::Datagram& datagram) { received.push_back(datagram); });
  }

  /// Has the caller send a message, and gives the address that it came from.
  net::Address address_of(const WebSocketCaller& caller) {
    received.clear();
    caller.send("hello");
    EXPECT_TRUE(receive_until([&] { return !received.empty(); }));
    EXPECT_EQ(net::text_of(received.at(0).view()), "hello");
    return received.at(0).path.remote;
  }

  void send(const net::Address& peer, std::string_view message, int copies = 1) {
    net::Datagram datagram;
    datagram.assign({peer}, net::bytes_of(message));
    websocket::MessageBatch batch;
    for (int copy = 0; copy < copies; ++copy) batch.add(datagram);
    bridge->send(batch);
  }

  void pass(net::Duration duration) { bridge->advance(now += duration); }

  Descriptor listener{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::uint16_t port = 0;
  /// Of the newest connection. The bridge owns it.
  int server_end = -1;
  net::Time now{};
  int wakes = 0;
  std::optional<websocket::Bridge> bridge;
  std::vector<net::Datagram> received;
};

TEST_F(WebSocketBridge, PeersOfOneAddressAndPortDifferFromEachOtherAndFromUdpButShareAnOrigin) {
  WebSocketCaller first = connect();
  WebSocketCaller second = connect();
  const net::Address first_address = address_of(first);
  const net::Address second_address = address_of(second);
  EXPECT_NE(first_address, second_address);
  EXPECT_NE(first_address, at("192.0.2.1"));
  EXPECT_EQ(first_address.text(), "192.0.2.1:5000");
  EXPECT_EQ(first_address.origin(), at("192.0.2.1").origin());

  send(second_address, "two", 9);
  send(first_address, "one");
  EXPECT_EQ(first.next(), WebSocketFrame{.payload = "one"});
  for (int copy = 0; copy < 9; ++copy) EXPECT_EQ(second.next(), WebSocketFrame{.payload = "two"});
  EXPECT_EQ(first.poll(), std::nullopt);
}

TEST_F(WebSocketBridge, WhatIsSentToAPeerThatHasGoneReachesNobody) {
  const net::Address gone = address_of(connect());
  ASSERT_TRUE(receive_until([&] { return bridge->metrics().open == 0; }));
  WebSocketCaller successor = connect();
  const net::Address present = address_of(successor);
  send(gone, "stale");
  send(present, "fresh");
  EXPECT_EQ(successor.next(), WebSocketFrame{.payload = "fresh"});
}

TEST_F(WebSocketBridge, APingIsAnsweredAndACloseFreesThePlaceAtOnce) {
  WebSocketCaller caller = connect();
  caller.tcp.send(WebSocketFrame{WebSocketFrame::ping, "?"}.masked());
  ASSERT_TRUE(receive_until([&] { return caller.tcp.has_news(); }));
  EXPECT_EQ(caller.next(), (WebSocketFrame{WebSocketFrame::pong, "?"}));
  caller.tcp.send(WebSocketFrame::closing(1000).masked());
  ASSERT_TRUE(receive_until([&] { return bridge->metrics().open == 0; }));
  EXPECT_EQ(caller.next(), WebSocketFrame::closing(1000));
  EXPECT_EQ(caller.next(), std::nullopt);
  EXPECT_THAT(bridge->metrics().rejections, ::testing::Each(0));
}

TEST_F(WebSocketBridge, AnOriginHasItsShareOfSocketsAndLoopbackOnlyTheTotal) {
  start({.sockets = 5, .sockets_per_address = 2});
  std::deque<WebSocketCaller> callers;
  for (const char* ip : {"2001:db8::1", "2001:db8::2"}) callers.push_back(connect(ip));
  EXPECT_EQ(bridge->check_limits(at("2001:db8::3")), Rejection::address_limit);
  EXPECT_EQ(connect("2001:db8::3").next(), std::nullopt);
  EXPECT_EQ(bridge->check_limits(at("2001:db8:0:1::1")), std::nullopt);
  for (int count = 0; count < 3; ++count) callers.push_back(connect("127.0.0.1"));
  EXPECT_EQ(bridge->check_limits(at("127.0.0.1")), Rejection::total_limit);
  EXPECT_EQ(bridge->metrics().count(Rejection::address_limit), 2);

  callers.pop_front();
  ASSERT_TRUE(receive_until([&] { return bridge->metrics().open == 4; }));
  EXPECT_EQ(bridge->check_limits(at("2001:db8::3")), std::nullopt);
}

TEST_F(WebSocketBridge, OnlyAWholeMessageKeepsASocketOpen) {
  EXPECT_EQ(bridge->advance(now), net::never);
  WebSocketCaller player = connect();
  WebSocketCaller trickler = connect();
  EXPECT_EQ(wakes, 2);
  EXPECT_EQ(bridge->advance(now), now + 1s);
  const std::string endless = WebSocketFrame{.payload = std::string(100, 'x')}.masked();
  for (std::size_t second = 0; second < 30; ++second) {
    EXPECT_FALSE(trickler.tcp.has_news());
    trickler.tcp.send(second == 0 ? WebSocketFrame{WebSocketFrame::pong}.masked()
                                  : endless.substr(second - 1, 1));
    address_of(player);
    pass(1s);
  }
  EXPECT_EQ(trickler.next(), WebSocketFrame::closing(1008));
  pass(1s);
  EXPECT_EQ(bridge->metrics().open, 1);
  EXPECT_EQ(bridge->metrics().count(Rejection::silent), 1);
  EXPECT_FALSE(player.tcp.has_news());
}

TEST_F(WebSocketBridge, ABadFrameGetsItsCloseThoughMuchFollowsItAndThatIsNeverRead) {
  WebSocketCaller caller = connect();
  caller.send(std::string(20'000, 'x'));
  ASSERT_TRUE(receive_until([&] { return bridge->metrics().count(Rejection::bad_frame) == 1; }));
  EXPECT_EQ(receive(), 0);
  EXPECT_EQ(caller.next(), WebSocketFrame::closing(1009));
  EXPECT_EQ(caller.next(), std::nullopt);
  EXPECT_TRUE(received.empty());
  pass(1s);
  EXPECT_EQ(bridge->metrics().open, 0);
}

TEST_F(WebSocketBridge, AFloodHoldsUpNoOtherSocketAndIsCutOff) {
  WebSocketCaller flooder = connect();
  const WebSocketCaller player = connect();
  std::string flood;
  for (int count = 0; count < 5000; ++count) flood += WebSocketFrame{}.masked();
  flooder.tcp.send(flood);
  player.send("move");
  ASSERT_TRUE(wait_readable(server_end, 60'000));
  receive();
  EXPECT_LT(received.size(), 1000);
  EXPECT_EQ(std::ranges::count(received, 4, &net::Datagram::size), 1);
  ASSERT_TRUE(receive_until([&] { return bridge->metrics().count(Rejection::frame_rate) == 1; }));
  EXPECT_EQ(flooder.next(), WebSocketFrame::closing(1008));
}

TEST_F(WebSocketBridge, AClientOfTheFastestGameMayCatchUpAfterItsLinkWasDown) {
  const WebSocketCaller player = connect();
  constexpr std::size_t ten_seconds = 10 * (240 + 60);
  std::string backlog;
  for (std::size_t count = 0; count < ten_seconds; ++count) backlog += WebSocketFrame{}.masked();
  for (std::size_t outage = 1; outage <= 3; ++outage) {
    pass(10s);
    player.tcp.send(backlog);
    ASSERT_TRUE(receive_until([&] { return received.size() == outage * ten_seconds; }));
  }
  EXPECT_THAT(bridge->metrics().rejections, ::testing::Each(0));
}

TEST_F(WebSocketBridge, AReaderThatStallsLosesWholeMessagesPastAFewKilobytesAndDelaysNobody) {
  WebSocketCaller other = connect();
  WebSocketCaller stalled = connect();
  const net::Address other_address = address_of(other);
  const net::Address stalled_address = address_of(stalled);
  const std::string message(net::max_datagram_bytes, 'x');
  constexpr std::size_t sent = 20'000;
  for (std::size_t count = 0; count < sent; count += 4) send(stalled_address, message, 4);
  int unsent_bytes = 0;
  ASSERT_EQ(ioctl(server_end, SIOCOUTQNSD, &unsent_bytes), 0);
  EXPECT_LT(unsent_bytes, 2 * websocket::Socket::max_unsent_bytes);
  send(other_address, "at once");
  EXPECT_EQ(other.next(), WebSocketFrame{.payload = "at once"});

  const std::size_t discarded = bridge->metrics().discarded_datagrams;
  EXPECT_GT(discarded, sent / 2);
  std::size_t arrived = 0;
  EXPECT_TRUE(eventually([&] {
    // This sends the rest of a frame that the system took only a part of.
    if (now < net::Time(20s)) pass(1s);
    for (; const auto frame = stalled.poll(); ++arrived) EXPECT_TRUE(frame->payload == message);
    return arrived + discarded == sent;
  }));
  send(stalled_address, "again");
  EXPECT_EQ(stalled.next(), WebSocketFrame{.payload = "again"});
}

TEST_F(WebSocketBridge, WhatTheSystemLeavesOfAWriteGoesBeforeAnyOtherFrame) {
  const TcpCaller reader(port);
  websocket::Socket writer(Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
  using enum websocket::Socket::Written;
  const std::string large(32 * 1024 * 1024, 'x');
  EXPECT_EQ(writer.write(net::bytes_of(large)), all);
  EXPECT_EQ(writer.write(net::bytes_of("lost")), none_for_lack_of_space);
  std::string arrived;
  while (writer.write(net::bytes_of("next")) != all) {
    if (reader.has_news()) arrived += reader.read_some();
  }
  writer.finish({});
  EXPECT_EQ(writer.write(net::bytes_of("late")), none_since_ended);
  EXPECT_TRUE(arrived + reader.read_all() == large + "next");
}

TEST_F(WebSocketBridge, ThreadsThatSendToOneSocketNeverMixTheirFrames) {
  WebSocketCaller caller = connect();
  const net::Address address = address_of(caller);
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b'}) {
    threads.emplace_back([&, letter](const std::stop_token& stop) {
      while (!stop.stop_requested()) send(address, std::string(1000, letter), 3);
    });
  }
  std::map<char, int> counts;
  while (counts['a'] < 300 || counts['b'] < 300) {
    const std::string payload = caller.next().value().payload;
    ASSERT_TRUE(payload == std::string(1000, payload.at(0)));
    ++counts[payload[0]];
  }
}

TEST_F(WebSocketBridge, ClientsAreToldWhenTheServerGoesAway) {
  WebSocketCaller caller = connect();
  bridge.reset();
  EXPECT_EQ(caller.next(), WebSocketFrame::closing(1001));
  EXPECT_EQ(caller.next(), std::nullopt);
}

}  // namespace
}  // namespace sametick::testing
