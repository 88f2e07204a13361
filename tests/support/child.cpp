#include "tests/support/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace sametick::testing {

Child::Child(std::string_view program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_path(program).string());
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  const std::filesystem::path out_path = folder_.write("out", "");
  const std::filesystem::path err_path = folder_.write("err", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_path.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err_path.c_str(), O_WRONLY, 0);
  const int error = posix_spawn(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), arguments[0]);
}

Child::~Child() {
  signal(SIGKILL);
  reap(0);
}

bool Child::is_running() {
  reap(WNOHANG);
  return !status_;
}

void Child::signal(int number) {
  if (is_running()) kill(id_, number);
}

Exited Child::wait() {
  reap(0);
  return {status_.value_or(-1), out(), err()};
}

void Child::reap(int options) {
  constexpr int signalled = 128;
  int status = 0;
  if (status_ || waitpid(id_, &status, options) != id_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
}

}  // namespace sametick::testing
