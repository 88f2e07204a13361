#include "server/scheduler/worker_pool.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <set>

namespace sametick::server {
namespace {

/// Runs one turn on a pool of so many threads and cores, and waits for it.
void run_turn_on(std::size_t threads, std::size_t cores,
                 const std::function<void(const Worker&)>& turn) {
  const net::UdpSocket socket = net::UdpSocket::listen(net::Endpoint::parse("127.0.0.1:0"));
  std::latch done(1);
  Job job{[&](const Worker& worker) {
    turn(worker);
    done.count_down();
    return net::never;
  }};
  WorkerPool pool(threads, cores, {socket}, [] {});
  pool.submit({&job});
  pool.set_alarm(net::never);
  done.wait();
}

TEST(WorkerPool, IdleWorkersRunPiecesAtTheSameTimeEachInALaneOfItsOwn) {
  run_turn_on(4, 4, [](const Worker& worker) {
    for (int round = 0; round < 20; ++round) {
      // No piece ends before four have begun.
      std::latch together(4);
      std::array<std::size_t, 4> lanes{};
      worker.run({4, [&](std::size_t piece, std::size_t lane, const net::SendDatagram& /*send*/) {
                    lanes.at(piece) = lane;
                    together.arrive_and_wait();
                  }});
      EXPECT_EQ(std::set(lanes.begin(), lanes.end()), (std::set<std::size_t>{0, 1, 2, 3}));
    }
  });
}

TEST(WorkerPool, EachPieceRunsOnceAndOneThatThrowsFailsTheWorkAfterAllHaveEnded) {
  run_turn_on(12, 12, [](const Worker& worker) {
    std::array<std::atomic<int>, 500> runs{};
    const auto run = [&](std::size_t piece, std::size_t lane, const net::SendDatagram& /*send*/) {
      EXPECT_LT(lane, SharedWork::most_lanes);
      ++runs.at(piece);
      if (piece == 250) throw std::length_error("a piece");
    };
    EXPECT_THROW(worker.run({runs.size(), run}), std::length_error);
    for (const std::atomic<int>& count : runs) EXPECT_EQ(count, 1);
  });
}

TEST(WorkerPool, NobodyHelpsOnOneCore) {
  run_turn_on(2, 1, [](const Worker& worker) { EXPECT_FALSE(worker.share); });
}

}  // namespace
}  // namespace sametick::server
