#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace sametick {

/// Runs `work` once for each item, on up to so many threads, which it numbers as lanes from 0. If
/// any throws, what the first of those items threw comes out once all have ended.
inline void for_each_in_parallel(
    std::size_t items, std::size_t lanes,
    const std::function<void(std::size_t item, std::size_t lane)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(items);
  const auto run = [&](std::size_t lane) {
    for (std::size_t item = next++; item < items; item = next++) {
      try {
        work(item, lane);
      } catch (...) {
        failures[item] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t lane = 1; lane < std::min(lanes, items); ++lane)
      threads.emplace_back(run, lane);
    run(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace sametick
