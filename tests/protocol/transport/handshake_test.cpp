#include <gtest/gtest.h>

#include <sametick/sim/error.hpp>

#include "tests/protocol/transport/rigs/dial_rig.hpp"

namespace sametick::testing {
namespace {

using namespace net;
using namespace std::chrono_literals;

constexpr LinkConditions hostile_link{
    .delay = 100ms, .jitter = 50ms, .loss = 0.2, .duplication = 0.2, .corruption = 0.05};

bool says(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

bool is_join(ByteView datagram) { return datagram[0] == 5; }

Address numbered_address(int number) {
  return Address::ipv4({203, 0, 113, static_cast<std::uint8_t>(number)}, 1000);
}

Listener::Outcome offer(Listener& listener, Time now, const Datagram& datagram) {
  Datagram reply;
  return listener.handle_datagram(now, datagram.path, datagram.view(), reply);
}

TEST(Handshake, AdmitsTheClientInThreeRoundTripsWithItsRequestAndIdentity) {
  DialRig rig(test_dial_settings(), {.delay = 50ms});
  rig.greeting = {1, 2, 3};
  ASSERT_TRUE(rig.run());
  EXPECT_EQ(rig.now, Time(300ms));
  EXPECT_EQ(text_of(rig.admission->join_request), "let me in");
  EXPECT_EQ(rig.admission->identity,
            Identity::of(test_keys(1).public_key, test_keys(2).public_key));
  EXPECT_EQ(rig.admission->address, client_address);
  EXPECT_EQ(rig.dialer.server_key(), rig.listener.public_key());
  EXPECT_EQ(rig.payloads, std::vector<Bytes>{rig.greeting});
  EXPECT_EQ(rig.listener_drops.total(), 0);
}

TEST(Handshake, AdmitsOnceOverALinkThatLosesRepeatsAndDamages) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    DialRig rig(test_dial_settings(), hostile_link, seed);
    ASSERT_TRUE(rig.run()) << "seed " << seed << ": " << rig.dialer.failure()->message;
    rig.run_for(2s);
    EXPECT_EQ(rig.admissions, 1) << "seed " << seed;
    EXPECT_FALSE(rig.dialer.connection()->ending());
  }
}

TEST(Handshake, ASeedReproducesEveryByte) {
  const auto traffic = [](std::uint64_t seed) {
    DialRig rig(test_dial_settings(), hostile_link, seed);
    rig.run_for(5s);
    return std::pair(rig.client_sent, rig.server_sent);
  };
  EXPECT_EQ(traffic(1), traffic(1));
  EXPECT_NE(traffic(1), traffic(2));
}

TEST(Handshake, RetriesRepeatTheSameBytes) {
  DialRig rig;
  std::set<Bytes> seen;
  rig.filter = [&](Role, const Datagram& datagram) {
    return peek_connection_id(datagram.view()) || !seen.insert(copy_of(datagram.view())).second;
  };
  ASSERT_TRUE(rig.run());
  EXPECT_EQ(seen.size(), 5);
}

TEST(Handshake, ARefusalReachesTheClientThroughLoss) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    DialRig rig(test_dial_settings(), hostile_link, seed);
    rig.refusal = {CloseCode::full, "8 of 8 seats"};
    ASSERT_FALSE(rig.run());
    EXPECT_EQ(rig.dialer.failure()->refusal, rig.refusal) << "seed " << seed;
    EXPECT_EQ(rig.dialer.failure()->message,
              "192.0.2.1:4747 refused: the room is full: 8 of 8 seats");
    EXPECT_EQ(rig.admissions, 1);
    EXPECT_EQ(rig.listener.connection_count(), 0);
  }
}

TEST(Handshake, AChangedServerKeyIsSentNothingAndBothKeysAreNamed) {
  DialSettings settings = test_dial_settings();
  settings.expected_server_key = test_keys(9).public_key;
  DialRig rig(settings);
  ASSERT_FALSE(rig.run());
  rig.run_for(5s);
  EXPECT_EQ(rig.dialer.failure()->kind, DialFailure::Kind::key_changed);
  EXPECT_TRUE(says(rig.dialer.failure()->message, test_keys(9).public_key.text()));
  EXPECT_TRUE(says(rig.dialer.failure()->message, test_keys(1).public_key.text()));
  EXPECT_TRUE(std::none_of(rig.client_sent.begin(), rig.client_sent.end(), is_join));

  settings.expected_server_key = test_keys(1).public_key;
  EXPECT_TRUE(DialRig(settings).run());
}

TEST(Handshake, BothEndsLearnWhoMustUpgrade) {
  DialSettings settings = test_dial_settings();
  settings.version = protocol_version + 1;
  DialRig newer(settings);
  ASSERT_FALSE(newer.run());
  EXPECT_EQ(newer.dialer.failure()->kind, DialFailure::Kind::server_too_old);
  EXPECT_TRUE(says(newer.dialer.failure()->message, "upgrade the server"));
  EXPECT_GT(newer.listener_drops[Drop::newer_version], 0);
  EXPECT_EQ(newer.listener.handshake_count(), 0);

  settings.version = protocol_version - 1;
  DialRig older(settings);
  ASSERT_FALSE(older.run());
  EXPECT_EQ(older.dialer.failure()->kind, DialFailure::Kind::client_too_old);
  EXPECT_GT(older.listener_drops[Drop::older_version], 0);
}

TEST(Handshake, SilenceNamesBlockedUdp) {
  DialRig rig(test_dial_settings(), {.partitioned = true});
  ASSERT_FALSE(rig.run());
  EXPECT_EQ(rig.now, Time(10s));
  EXPECT_EQ(rig.dialer.failure()->kind, DialFailure::Kind::no_answer);
  EXPECT_TRUE(says(rig.dialer.failure()->message, "blocks UDP port 4747"));
}

TEST(Handshake, AServerThatAnswersButNeverAdmitsIsNotBlamedOnAFirewall) {
  DialRig rig;
  rig.filter = [](Role, const Datagram& datagram) { return !is_join(datagram.view()); };
  ASSERT_FALSE(rig.run());
  EXPECT_EQ(rig.dialer.failure()->kind, DialFailure::Kind::stalled);
}

TEST(Handshake, SurvivesARestartOrANewAddressAtAnyPoint) {
  for (Duration when = 25ms; when < 300ms; when += 50ms) {
    DialRig restarted(test_dial_settings(), {.delay = 50ms});
    restarted.run_for(when);
    restarted.listener = test_listener({}, 99);
    EXPECT_TRUE(restarted.run());

    DialRig moved(test_dial_settings(), {.delay = 50ms});
    moved.run_for(when);
    moved.address = numbered_address(1);
    EXPECT_TRUE(moved.run());
  }
}

TEST(Handshake, AClientOfARestartedServerTimesOutWhenItWasToldTo) {
  DialSettings settings = test_dial_settings();
  settings.connection.timeout = 3s;
  DialRig rig(settings);
  ASSERT_TRUE(rig.run());
  rig.admission.reset();
  rig.listener = test_listener({}, 99);
  const std::size_t sent = rig.server_sent.size();
  rig.run_for(2900ms);
  EXPECT_FALSE(rig.dialer.connection()->ending());
  rig.run_for(200ms);
  EXPECT_EQ(rig.dialer.connection()->ending().value().reason.code, CloseCode::timed_out);
  EXPECT_EQ(rig.server_sent.size(), sent);
}

TEST(Handshake, TheLargestRequestFitsAndOneMoreByteIsRefused) {
  DialSettings settings = test_dial_settings();
  settings.join_request = patterned_bytes(max_join_request_bytes, 1);
  DialRig rig(settings);
  ASSERT_TRUE(rig.run());
  EXPECT_EQ(rig.admission->join_request, settings.join_request);
  settings.join_request.push_back(0);
  EXPECT_THROW(DialRig{settings}, Error);
}

TEST(Handshake, AHalfOpenConnectionDoesNotKeepItsPlayerOut) {
  Listener listener = test_listener();
  const auto first = shake_hands(listener, Time{}, client_address, 1);
  const auto second = shake_hands(listener, Time(1s), client_address, 2);
  ASSERT_TRUE(first.admission && second.admission);
  EXPECT_EQ(first.admission->identity, second.admission->identity);
  EXPECT_NE(first.admission->connection.id(), second.admission->connection.id());
}

TEST(Listener, AnUnprovenAddressCostsNoMemoryAndGetsFewerBytesThanItSent) {
  DialRig rig;
  ASSERT_TRUE(rig.run());
  Listener listener = test_listener();
  std::size_t replies = 0;
  for (const Bytes& genuine : rig.client_sent) {
    for (std::size_t index = 0; index < genuine.size(); ++index) {
      Bytes damaged = genuine;
      damaged[index] ^= 1;
      for (const ByteView datagram : {ByteView(damaged), ByteView(genuine).first(index)}) {
        Datagram reply;
        if (!listener.handle_datagram(Time{}, {numbered_address(1)}, datagram, reply).replied) {
          continue;
        }
        ++replies;
        ASSERT_LT(10 * reply.size, datagram.size());
      }
    }
  }
  EXPECT_GT(replies, hello_bytes);
  EXPECT_EQ(listener.handshake_count(), 0);
}

TEST(Listener, NeverAnswersItsOwnReplies) {
  DialRig rig;
  ASSERT_TRUE(rig.run());
  for (const Bytes& bytes : rig.server_sent) {
    Datagram reply;
    EXPECT_FALSE(rig.listener.handle_datagram(rig.now, {client_address}, bytes, reply).replied);
  }
}

TEST(Listener, ACookieIsGoodForOneAddressAndAShortTime) {
  Listener listener = test_listener();
  const Datagram hello = proven_hello(listener, Time(9s), client_address, test_keys(5).public_key);
  Datagram elsewhere = hello;
  ++elsewhere.path.remote.port;
  EXPECT_EQ(offer(listener, Time(9s), elsewhere).drop, Drop::bad_cookie);
  EXPECT_EQ(offer(listener, Time(19s), hello).drop, std::nullopt);
  EXPECT_EQ(listener.handshake_count(), 1);
  EXPECT_EQ(offer(listener, Time(20s), hello).drop, Drop::bad_cookie);
  EXPECT_EQ(offer(listener, Time(39s), hello).drop, Drop::bad_cookie);
  EXPECT_EQ(listener.handshake_count(), 0);
}

TEST(Listener, ACookieFromAWebSocketDoesNotProveTheUdpPortOfItsNumber) {
  Listener listener = test_listener();
  Address browser = client_address;
  browser.websocket = 1;
  const Datagram hello = proven_hello(listener, Time(9s), browser, test_keys(5).public_key);
  Datagram over_udp = hello;
  over_udp.path.remote = client_address;
  EXPECT_EQ(offer(listener, Time(9s), over_udp).drop, Drop::bad_cookie);
  EXPECT_EQ(offer(listener, Time(9s), hello).drop, std::nullopt);
}

TEST(Listener, AReplayedHandshakeAdmitsNobody) {
  DialRig rig;
  ASSERT_TRUE(rig.run());
  for (Time now = rig.now; now < Time(30s); now += 1s) {
    for (const Bytes& bytes : rig.client_sent) {
      Datagram reply;
      EXPECT_FALSE(rig.listener.handle_datagram(now, {client_address}, bytes, reply).admission);
    }
  }
}

TEST(Listener, RefusesAKeyOfLowOrder) {
  Listener listener = test_listener();
  const Datagram hello = proven_hello(listener, Time{}, client_address, PublicKey{});
  EXPECT_EQ(offer(listener, Time{}, hello).drop, Drop::not_authentic);
  EXPECT_EQ(listener.handshake_count(), 0);
}

TEST(Listener, KeepsABoundedNumberOfHandshakesAndStillAdmits) {
  Listener listener = test_listener({.max_handshakes = 8});
  for (int number = 0; number < 40; ++number) {
    offer(listener, Time{},
          proven_hello(listener, Time{}, numbered_address(number), test_keys(5).public_key));
  }
  EXPECT_EQ(listener.handshake_count(), 8);
  EXPECT_TRUE(shake_hands(listener, Time{}, client_address, 1).admission);
}

TEST(Listener, LimitsHandshakesPerIpv6NetworkAndSparesLoopbackUnlessTold) {
  ListenerSettings settings{.handshakes_per_address = {1s, 1}};
  Listener listener = test_listener(settings);
  std::uint64_t seed = 0;
  const auto drop = [&](const char* ip, Duration when = {}) {
    return shake_hands(listener, Time(when), Address::parse_ip(ip, 1).value(), ++seed).drop;
  };
  EXPECT_EQ(drop("2001:db8::1"), std::nullopt);
  EXPECT_EQ(drop("2001:db8::ffff:2"), Drop::address_rate);
  EXPECT_EQ(drop("2001:db8:0:1::1"), std::nullopt);
  EXPECT_EQ(drop("2001:db8::1", 1s), std::nullopt);
  EXPECT_EQ(drop("127.0.0.1", 1s), std::nullopt);
  EXPECT_EQ(drop("127.0.0.1", 1s), std::nullopt);

  settings.spare_loopback = false;
  listener = test_listener(settings);
  EXPECT_EQ(drop("::1"), std::nullopt);
  EXPECT_EQ(drop("::1"), Drop::address_rate);
}

TEST(Listener, LimitsHandshakesInTotal) {
  Listener listener = test_listener({.handshakes_in_total = {1s, 2}});
  EXPECT_TRUE(shake_hands(listener, Time{}, numbered_address(1), 1).admission);
  EXPECT_TRUE(shake_hands(listener, Time{}, numbered_address(2), 2).admission);
  EXPECT_EQ(shake_hands(listener, Time{}, numbered_address(3), 3).drop, Drop::total_rate);
  EXPECT_TRUE(shake_hands(listener, Time(1s), numbered_address(3), 4).admission);
}

TEST(Listener, TellsAnAddressThatHasTooManyConnectionsUntilOneIsReleased) {
  DialRig rig;
  rig.listener = test_listener({.max_connections_per_address = 1});
  const auto first = shake_hands(rig.listener, Time{}, client_address, 1);
  ASSERT_FALSE(rig.run());
  EXPECT_EQ(rig.dialer.failure()->refusal.code, CloseCode::too_many_connections);
  rig.listener.release(first.admission.value().connection.id());
  EXPECT_TRUE(shake_hands(rig.listener, rig.now, client_address, 2).admission);
}

}  // namespace
}  // namespace sametick::testing
