#include "client_cli/launch/local_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include <sametick/sim/error.hpp>

#include "base/text/utf8.hpp"

namespace sametick::cli {
namespace {

constexpr const char* server_program = "sametick-server";
constexpr std::chrono::seconds start_limit{60};
constexpr std::chrono::seconds stop_limit{8};
constexpr std::size_t max_log_bytes = 64 * 1024;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a local server");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading;
  Descriptor writing;
};

/// The one beside this program, or else whichever the PATH has.
std::string find_server_program() {
  std::error_code error;
  const std::filesystem::path beside =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path() / server_program;
  return !error && access(beside.c_str(), X_OK) == 0 ? beside.string() : server_program;
}

pid_t spawn(std::vector<std::string>& arguments, const std::string& password,
            const std::array<int, 3>& standard) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  // Other users of the machine can read a program's arguments, but not its variables.
  std::string password_variable = "SAMETICK_PASSWORD=" + password;
  std::vector<char*> variables{password_variable.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("SAMETICK_PASSWORD"))
      variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const int descriptor : standard)
    posix_spawn_file_actions_adddup2(&actions, descriptor, number++);
  // In a group of its own, it gets no signal from the terminal.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error =
      posix_spawnp(&id, words[0], &actions, &attributes, words.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::runtime_error(
        fmt::format("cannot start {}: {}; it belongs beside this program or on the PATH",
                    server_program, std::strerror(error)));
  }
  return id;
}

/// Returns false at the end.
bool append_read(int descriptor, std::string& text) {
  std::array<char, 4096> buffer;
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0;
}

}  // namespace

LocalServer::LocalServer(std::vector<std::string> arguments, const std::string& password) {
  arguments.insert(arguments.begin(), find_server_program());
  arguments.insert(arguments.end(),
                   {"--listen", "127.0.0.1:0", "--web", "off", "--json", "--exit-with-stdin"});
  Descriptor ready;
  {
    Pipe input;
    Pipe output;
    Pipe log;
    id_ =
        spawn(arguments, password, {input.reading.get(), output.writing.get(), log.writing.get()});
    input_ = std::move(input.writing);
    ready = std::move(output.reading);
    log_pipe_ = std::move(log.reading);
  }
  if (read_ready_line(ready.get())) return;

  stop();
  const std::vector<std::string> log = take_log();
  std::string complaint = log.empty() ? "the local server did not start" : log.back();
  if (const std::string prefix = fmt::format("{}: ", server_program); complaint.starts_with(prefix))
    complaint.erase(0, prefix.size());
  if (exit_status_ == 2) throw Error(complaint);
  throw std::runtime_error(complaint);
}

bool LocalServer::read_ready_line(int descriptor) {
  const auto limit = std::chrono::steady_clock::now() + start_limit;
  std::string line;
  while (!line.ends_with('\n')) {
    read_log();
    if (std::chrono::steady_clock::now() > limit) return false;
    if (wait_readable(descriptor, 50) && !append_read(descriptor, line)) return false;
  }
  const auto ready = nlohmann::json::parse(line, nullptr, false);
  if (!ready.is_object()) return false;
  address_ = ready.value("address", "");
  key_ = ready.value("key", "");
  return true;
}

void LocalServer::read_log() {
  while (wait_readable(log_pipe_.get(), 0) && append_read(log_pipe_.get(), log_))
    if (log_.size() > max_log_bytes) log_.erase(0, log_.size() - max_log_bytes);
}

std::vector<std::string> LocalServer::take_log() {
  read_log();
  std::vector<std::string> lines;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = log_.find('\n', start)) != std::string::npos; start = end + 1)
    lines.push_back(printable(std::string_view(log_).substr(start, end - start)));
  log_.erase(0, start);
  return lines;
}

bool LocalServer::is_running() {
  int status = 0;
  if (!exit_status_ && waitpid(id_, &status, WNOHANG) != 0)
    exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  return !exit_status_;
}

void LocalServer::stop() {
  input_ = {};
  const auto limit = std::chrono::steady_clock::now() + stop_limit;
  while (is_running()) {
    if (std::chrono::steady_clock::now() > limit) kill(id_, SIGKILL);
    read_log();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace sametick::cli
