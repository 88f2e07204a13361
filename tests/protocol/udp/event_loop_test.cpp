#include "protocol/udp/event_loop.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <optional>
#include <thread>

#include <sametick/sim/error.hpp>

namespace sametick::testing {
namespace {

using namespace net;
using namespace std::chrono_literals;

TEST(EventLoop, RunsWhatOtherThreadsPostOnItsOwnThread) {
  EventLoop loop;
  std::thread::id ran_on;
  const std::jthread poster([&] {
    loop.post([&] {
      ran_on = std::this_thread::get_id();
      loop.stop();
    });
  });
  loop.run();
  EXPECT_EQ(ran_on, std::this_thread::get_id());
}

TEST(EventLoop, HonoursAnEarlyStopAndRunsAgainAfterItOrAnException) {
  EventLoop loop;
  loop.stop();
  loop.run();
  for (int round = 0; round < 2; ++round) {
    loop.post([] { throw Error("from a callback"); });
    EXPECT_THROW(loop.run(), Error);
  }
}

TEST(Timer, FiresOnceAtItsLatestDeadlineUnlessCancelledOrDestroyed) {
  EventLoop loop;
  const Time start = EventLoop::now();
  std::string order;
  Timer cancelled(loop, [&] { order += 'x'; });
  std::optional<Timer> destroyed(std::in_place, loop, [&] { order += 'y'; });
  Timer last(loop, [&] {
    order += 'b';
    loop.stop();
  });
  Timer first(loop, [&] {
    order += 'a';
    cancelled.set(never);
    destroyed.reset();
    last.set(start + 20ms);
  });
  first.set(Time{});
  for (Timer* timer : {&cancelled, &*destroyed, &last}) timer->set(start);
  loop.run();
  EXPECT_EQ(order, "ab");
  EXPECT_GE(EventLoop::now(), start + 20ms);
}

TEST(Timer, MayOutliveItsLoop) {
  auto loop = std::make_unique<EventLoop>();
  auto token = std::make_shared<int>();
  std::optional<Timer> timer(std::in_place, *loop, [token] {});
  timer->set(EventLoop::now() + 1h);
  loop.reset();
  timer.reset();
  EXPECT_EQ(token.use_count(), 1);
}

TEST(EventLoop, ReportsADescriptorUntilItIsReadOutAndLeavesItAsItWas) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "abc", 3), 3);
  close(ends[1]);
  EventLoop loop;
  std::string text;
  EventLoop::Subscription watch = loop.on_readable(ends[0], [&] {
    char letter = 0;
    if (read(ends[0], &letter, 1) == 1) {
      text += letter;
    } else {
      watch.reset();
      loop.stop();
    }
  });
  loop.run();
  EXPECT_EQ(text, "abc");
  EXPECT_EQ(fcntl(ends[0], F_GETFL) & O_NONBLOCK, 0);
  EXPECT_EQ(close(ends[0]), 0);
  EXPECT_THROW((void)loop.on_readable(ends[0], [] {}), Error);
}

TEST(EventLoop, TakesAFileThatCannotBeWaitedForAsReadable) {
  const int descriptor = open("/dev/null", O_RDONLY);
  EventLoop loop;
  int calls = 0;
  EventLoop::Subscription watch = loop.on_readable(descriptor, [&] {
    ++calls;
    watch.reset();
  });
  Timer end(loop, [&] { loop.stop(); });
  end.set(EventLoop::now() + 10ms);
  loop.run();
  EXPECT_EQ(calls, 1);
  close(descriptor);
}

TEST(EventLoop, ReportsEachSignal) {
  EventLoop loop;
  std::vector<int> seen;
  const auto watch = loop.on_signals({SIGUSR1, SIGUSR2}, [&](int signal) {
    seen.push_back(signal);
    loop.stop();
  });
  for (const int signal : {SIGUSR2, SIGUSR1}) {
    ASSERT_EQ(raise(signal), 0);
    loop.run();
  }
  EXPECT_EQ(seen, (std::vector{SIGUSR2, SIGUSR1}));
}

}  // namespace
}  // namespace sametick::testing
