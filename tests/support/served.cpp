#include "tests/support/served.hpp"

#include <csignal>

namespace sametick::testing {
namespace {

Words serve_words(const std::filesystem::path& data, const Words& flags) {
  Words words{"serve",    "--json",      "--data", data,
              "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"};
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

}  // namespace

Served::Served(std::filesystem::path folder, const Words& flags, Surroundings surroundings)
    : data(std::move(folder)),
      child("sametick-server", serve_words(data, flags), std::move(surroundings)) {
  eventually([&] { return child.out().ends_with('\n') || !child.is_running(); });
  if (!child.out().ends_with('\n')) throw std::runtime_error(child.err());
}

std::string Served::field(const std::string& name) const {
  const std::string line = child.out();
  const std::size_t start = line.find('"' + name + "\":\"") + name.size() + 4;
  return line.substr(start, line.find('"', start) - start);
}

Exited Served::admin(Words words) const {
  words.insert(words.begin(), {"admin", "--data", data});
  return run_server_program(std::move(words));
}

Exited Served::stop() {
  child.signal(SIGTERM);
  return child.wait();
}

}  // namespace sametick::testing
