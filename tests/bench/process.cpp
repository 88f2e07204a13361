#include "tests/bench/process.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string>
#include <utility>

namespace sametick::bench {
namespace {

/// The number that stands so many words after a label in a file of /proc.
double number_after(const std::string& file, const std::string& label, int place) {
  std::ifstream words(file);
  std::string word;
  while (words >> word && word != label) {
  }
  while (place-- > 0) words >> word;
  if (!words) throw std::runtime_error(file + " has no " + label);
  return std::stod(word);
}

}  // namespace

CoreSplit::CoreSplit() {
  sched_getaffinity(0, sizeof(all_), &all_);
  while (!CPU_ISSET(server_core_, &all_)) ++server_core_;
  cpu_set_t others = all_;
  CPU_CLR(server_core_, &others);
  if (CPU_COUNT(&others) > 0) sched_setaffinity(0, sizeof(others), &others);
}

CoreSplit::~CoreSplit() { sched_setaffinity(0, sizeof(all_), &all_); }

double CoreSplit::stolen_s() const {
  constexpr int steal_column = 8;
  return number_after("/proc/stat", "cpu" + std::to_string(server_core_), steal_column) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

Process::Process(std::size_t core, const std::function<void()>& run) : id_(fork()) {
  if (id_ < 0) throw std::runtime_error("cannot start a process");
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof(cores), &cores);
  run();
  _exit(1);
}

Process::~Process() {
  if (id_ > 0) stop();
}

double Process::cpu_time_ns() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(id_, &clock) != 0 || clock_gettime(clock, &time) != 0)
    throw std::runtime_error("a server has ended");
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

double Process::peak_resident_bytes() const {
  return 1024 * number_after("/proc/" + std::to_string(id_) + "/status", "VmHWM:", 1);
}

bool Process::stop() {
  kill(id_, SIGTERM);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return status == 0;
}

double udp_overflows(std::uint16_t port) {
  constexpr int drops_column = 11;
  return number_after("/proc/net/udp", fmt::format("{:08X}:{:04X}", htonl(INADDR_LOOPBACK), port),
                      drops_column);
}

}  // namespace sametick::bench
