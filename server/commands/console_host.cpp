#include "server/commands/console_host.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <ctime>

namespace sametick {
namespace {

std::int64_t clock_ns(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::int64_t clock_ms(clockid_t clock) { return clock_ns(clock) / 1'000'000; }

}  // namespace

std::int64_t thread_cpu_time_ms() {
  // The thread's clock takes a system call, so it is read only when the coarse one has moved.
  thread_local std::int64_t asked_at_ms = -1;
  thread_local std::int64_t used_ms = 0;
  const std::int64_t now_ms = clock_ms(CLOCK_MONOTONIC_COARSE);
  if (now_ms != asked_at_ms) used_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
  asked_at_ms = now_ms;
  return used_ms;
}

std::int64_t thread_cpu_time_ns() { return clock_ns(CLOCK_THREAD_CPUTIME_ID); }

MatchHost console_host(Functions functions) {
  return {.functions = std::move(functions),
          .print = [](const std::string& line) { std::fputs((line + '\n').c_str(), stderr); },
          .cpu_time_ms = thread_cpu_time_ms};
}

std::string checksum_text(std::uint64_t checksum) { return fmt::format("{:016x}", checksum); }

}  // namespace sametick
