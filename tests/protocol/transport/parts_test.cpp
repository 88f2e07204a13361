#include <gtest/gtest.h>

#include <set>

#include "protocol/transport/drop.hpp"
#include "protocol/transport/rate_limiter.hpp"
#include "protocol/transport/simulated_link.hpp"
#include "protocol/transport/wire.hpp"

namespace sametick::testing {
namespace {

using namespace net;
using namespace std::chrono_literals;

TEST(TokenBucket, GivesItsBurstAndThenItsRate) {
  TokenBucket bucket(Rate::per_second(2, 3));
  for (const Time start : {Time{}, Time(1h)}) {
    for (int count = 0; count < 3; ++count) EXPECT_TRUE(bucket.take(start));
    EXPECT_FALSE(bucket.take(start + 499ms));
    EXPECT_EQ(bucket.wait(start + 100ms), 400ms);
    EXPECT_TRUE(bucket.take(start + 500ms));
    EXPECT_FALSE(bucket.take(start + 500ms));
  }
}

TEST(TokenBucket, ARateOfZeroLimitsNothing) {
  TokenBucket bucket(Rate::per_minute(0, 1));
  for (int count = 0; count < 100; ++count) EXPECT_TRUE(bucket.take(Time{}));
}

TEST(RateLimiter, ACrowdOfKeysNeitherGrowsItNorResetsAnother) {
  RateLimiter<int> limiter(Rate::per_minute(1, 1), 4);
  for (int key = 0; key < 100; ++key) EXPECT_EQ(limiter.take(Time{}, key), key < 4);
  EXPECT_EQ(limiter.size(), 4);
  EXPECT_FALSE(limiter.allows(Time(59s), 0));
  EXPECT_TRUE(limiter.take(Time(60s), 99));
  EXPECT_EQ(limiter.size(), 1);
}

TEST(Wire, WidensToTheNearestCounterAndNeverBelowZero) {
  EXPECT_EQ(widen<std::uint16_t>(2, 65534), 65538);
  EXPECT_EQ(widen<std::uint16_t>(65534, 65538), 65534);
  EXPECT_EQ(widen<std::uint16_t>(32767, 65536), 65536 + 32767);
  EXPECT_EQ(widen<std::uint16_t>(32768, 65536), 32768);
  EXPECT_EQ(widen<std::uint16_t>(65535, 3), 65535);
}

TEST(Address, HasOneFormWhateverTheSocket) {
  EXPECT_EQ(Address::parse_ip("::ffff:192.0.2.1", 7).value().text(), "192.0.2.1:7");
  EXPECT_EQ(Address::parse_ip("2001:DB8:0::1", 7).value().text(), "[2001:db8::1]:7");
  EXPECT_EQ(Address::parse_ip("2001:db8:1:2:3::4", 7).value().origin().text(),
            "[2001:db8:1:2::]:0");
  EXPECT_EQ(Address::ipv4({192, 0, 2, 1}, 7).origin().text(), "192.0.2.1:0");
  EXPECT_FALSE(Address::parse_ip("192.0.2"));
}

TEST(Drop, EachReasonHasItsOwnNameAndCount) {
  std::set<std::string_view> names{"unknown"};
  DropCounts counts;
  for (std::size_t reason = 0; reason < drop_reason_count; ++reason) {
    EXPECT_TRUE(names.insert(name_of(static_cast<Drop>(reason))).second);
    counts.add(static_cast<Drop>(reason));
  }
  counts += DropCounts(counts);
  EXPECT_EQ(counts[Drop::closed], 2);
  EXPECT_EQ(counts.total(), 2 * drop_reason_count);
}

struct Arrivals {
  std::vector<Duration> times;
  int damaged = 0;
};

/// Sends 2,000 datagrams of 100 zeros at once.
Arrivals cross(const LinkConditions& conditions) {
  SimulatedLink link(1, conditions);
  const Bytes zeros(100);
  Datagram datagram;
  datagram.assign({}, zeros);
  for (int count = 0; count < 2000; ++count) link.send(Time{}, datagram);
  Arrivals arrivals;
  for (Time now = link.deadline(); now != never; now = link.deadline()) {
    EXPECT_FALSE(link.poll(now - 1ns, datagram));
    EXPECT_TRUE(link.poll(now, datagram));
    arrivals.times.push_back(now - Time{});
    if (copy_of(datagram.view()) != zeros) ++arrivals.damaged;
  }
  return arrivals;
}

TEST(SimulatedLink, LosesRepeatsAndDamagesAsOftenAsAsked) {
  EXPECT_EQ(cross({}).times, std::vector<Duration>(2000));
  EXPECT_EQ(cross({}).damaged, 0);
  EXPECT_NEAR(static_cast<double>(cross({.loss = 0.2}).times.size()), 1600, 60);
  EXPECT_NEAR(static_cast<double>(cross({.duplication = 0.2}).times.size()), 2400, 60);
  EXPECT_NEAR(cross({.corruption = 0.2}).damaged, 400, 60);
  EXPECT_TRUE(cross({.mtu_bytes = 99}).times.empty());
  EXPECT_TRUE(cross({.partitioned = true}).times.empty());
}

TEST(SimulatedLink, DelaysAndQueuesAsAsked) {
  const Arrivals jittered = cross({.delay = 100ms, .jitter = 50ms});
  EXPECT_NEAR(seconds_in(jittered.times.front()), 0.050, 0.001);
  EXPECT_NEAR(seconds_in(jittered.times.back()), 0.150, 0.001);
  const Arrivals reordered = cross({.reordering = 0.5});
  EXPECT_EQ(reordered.times.front(), 0ms);
  EXPECT_EQ(reordered.times.back(), 80ms);
  const Arrivals queued = cross({.bytes_per_s = 1000, .queue_bytes = 550});
  EXPECT_EQ(queued.times.size(), 5);
  EXPECT_NEAR(seconds_in(queued.times.back()), 0.5, 0.001);
}

}  // namespace
}  // namespace sametick::testing
