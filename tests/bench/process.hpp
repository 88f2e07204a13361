#pragma once

#include <sched.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace sametick::bench {

/// Keeps the first core that this process may use for a server, and moves this thread to the others
/// for as long as it lives. With one core they share it.
class CoreSplit {
 public:
  CoreSplit();
  CoreSplit(const CoreSplit&) = delete;
  CoreSplit& operator=(const CoreSplit&) = delete;
  ~CoreSplit();

  std::size_t server_core() const { return server_core_; }
  /// How long the hypervisor has kept the server's core from running, since the machine started.
  double stolen_s() const;

 private:
  cpu_set_t all_{};
  std::size_t server_core_ = 0;
};

/// A child on one core. It is stopped with this object, or else when this process dies.
class Process {
 public:
  Process(std::size_t core, const std::function<void()>& run);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Of all its threads, in user and system mode.
  double cpu_time_ns() const;
  double peak_resident_bytes() const;
  /// Sends SIGTERM and waits. Returns whether it exited with status 0.
  bool stop();

 private:
  pid_t id_;
};

/// How many datagrams the socket on this port of 127.0.0.1 has had no room for.
double udp_overflows(std::uint16_t port);

}  // namespace sametick::bench
