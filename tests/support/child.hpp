#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"

namespace sametick::testing {

struct Exited {
  /// 128 and its number, for a signal.
  int status = 0;
  std::string out;
  std::string err;
};

/// A program of this build, running with no input. It is killed if it outlives this.
class Child {
 public:
  Child(std::string_view program, std::vector<std::string> arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// What it has written so far.
  std::string out() const { return file_bytes(folder_.path() / "out"); }
  std::string err() const { return file_bytes(folder_.path() / "err"); }
  bool is_running();

  void signal(int number);
  Exited wait();

 private:
  void reap(int options);

  ScratchFolder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Runs `sametick-server` to its end.
inline Exited run_server_program(std::vector<std::string> arguments) {
  return Child("sametick-server", std::move(arguments)).wait();
}

}  // namespace sametick::testing
