#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "tests/support/served.hpp"

namespace sametick::testing {

/// A server whose game prints in every tick, to a log that nobody reads. When that is full, its
/// room hangs.
class StallableServer {
 public:
  explicit StallableServer(Surroundings surroundings = {}) {
    const std::string log = folder_.path() / "log";
    mkfifo(log.c_str(), 0600);
    reader_ = open(log.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    writer_ = open(log.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    folder_.write("talker/game.lua",
                  "game.about { api = 1 } game.map('m', function() return '#.#' end)\n"
                  "game.match { think = function() print('tick') end }");
    constexpr const char* script =
        R"(exec "$0" serve --listen 127.0.0.1:0 --http 127.0.0.1:0 )"
        R"(--run-empty --stall-seconds 1 --game "$1" --data "$2" 2>"$3")";
    child_.emplace(
        "/bin/sh",
        Words{"-c", script, program_path("sametick-server"), folder_.path() / "talker", data_, log},
        std::move(surroundings));
    eventually(
        [&] { return exists(data_ / "http.address") && run({"health", "--ready"}).status == 0; });
  }
  StallableServer(const StallableServer&) = delete;
  StallableServer& operator=(const StallableServer&) = delete;
  ~StallableServer() { release(); }

  Exited run(Words words) const {
    words.insert(words.begin() + 1, {"--data", data_});
    return run_server_program(std::move(words));
  }

  /// Returns whether the server came to notice.
  bool stall() const {
    while (write(writer_, "x", 1) == 1) continue;
    return eventually(
        [&] { return run({"health"}).err.find("room main has not ticked") != std::string::npos; });
  }

  void release() {
    for (int* end : {&reader_, &writer_}) {
      if (*end >= 0) close(std::exchange(*end, -1));
    }
  }

 private:
  ScratchFolder folder_;
  std::filesystem::path data_ = folder_.path() / "data";
  int reader_ = -1;
  int writer_ = -1;
  std::optional<Child> child_;
};

}  // namespace sametick::testing
