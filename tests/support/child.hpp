#pragma once

#include <sys/types.h>

#include <functional>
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

struct Surroundings {
  /// `NAME=VALUE` texts, which come before this process's own.
  std::vector<std::string> variables;
  /// All of its standard input.
  std::string input;
};

/// A program of this build, or one with an absolute path. It is killed if it outlives this.
class Child {
 public:
  Child(std::string_view program, std::vector<std::string> arguments,
        Surroundings surroundings = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// What it has written so far.
  std::string out() const { return file_bytes(folder_.path() / "out"); }
  std::string err() const { return file_bytes(folder_.path() / "err"); }
  bool is_running();
  pid_t id() const { return id_; }

  void signal(int number);
  Exited wait();

 private:
  void reap(int options);

  ScratchFolder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Null-terminated, for exec.
std::vector<char*> c_strings(std::vector<std::string>& texts);

/// These variables, and those of this process that do not steer the programs.
std::vector<std::string> environment_with(std::vector<std::string> variables);

/// Returns whether the condition came to hold within a minute.
bool eventually(const std::function<bool()>& condition);

/// Runs `sametick-server` to its end.
inline Exited run_server_program(std::vector<std::string> arguments) {
  return Child("sametick-server", std::move(arguments)).wait();
}

}  // namespace sametick::testing
