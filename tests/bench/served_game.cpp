#include "tests/bench/served_game.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "base/text/message.hpp"
#include "protocol/udp/endpoint.hpp"
#include "server/http/client.hpp"

namespace sametick::bench {
namespace {

/// What stands between an opening text and the next quotation mark.
std::string quoted_after(const std::string& line, const std::string& opening) {
  const std::size_t found = line.find(opening);
  if (found == std::string::npos) return {};
  const std::size_t start = found + opening.size();
  return line.substr(start, line.find('"', start) - start);
}

}  // namespace

ServedGame::ServedGame(const CoreSplit& cores, const std::string& game,
                       const std::vector<std::string>& flags) {
  std::string pattern = (std::filesystem::temp_directory_path() / "sametick-bench-XXXXXX").string();
  std::array<int, 2> ready{};
  if (mkdtemp(pattern.data()) == nullptr || pipe2(ready.data(), O_CLOEXEC) != 0)
    fail("cannot make a folder and a pipe for a server");
  folder_ = pattern;

  std::vector<std::string> words{SAMETICK_SERVER, "serve",       "--game", game,
                                 "--seed",        "1",           "--data", pattern,
                                 "--listen",      "127.0.0.1:0", "--http", "127.0.0.1:0",
                                 "--log-level",   "warning",     "--json"};
  words.insert(words.end(), flags.begin(), flags.end());
  process_.emplace(cores.server_core(), [&] {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index)
      arguments[index] = words[index].data();
    dup2(ready[1], STDOUT_FILENO);
    execv(arguments[0], arguments.data());
  });
  close(ready[1]);
  std::string line;
  for (char byte = 0; byte != '\n' && read(ready[0], &byte, 1) == 1;) line += byte;
  close(ready[0]);
  address_ = quoted_after(line, R"("address":")");
  http_address_ = quoted_after(line, R"("http":")");
  web_address_ = quoted_after(line, R"("web":")");
}

ServedGame::~ServedGame() {
  process_.reset();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

const std::string& ServedGame::address() const {
  if (address_.empty()) fail("the server did not start");
  return address_;
}

std::string ServedGame::get(const std::string& path) const {
  http::Request request{"GET", path};
  std::ifstream(folder_ / "admin.token") >> request.token;
  const http::Reply reply =
      http::send(net::Endpoint::parse(http_address_), request, std::chrono::seconds(10));
  if (!reply.ok()) fail("the server did not give ", path);
  return reply.body;
}

double ServedGame::ticks() const {
  double count = 0;
  std::istringstream lines(get("/metrics"));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("sametick_tick_seconds_count"))
      count += std::stod(line.substr(line.rfind(' ')));
  }
  if (count == 0) fail("the server's metrics have no ticks");
  return count;
}

void ServedGame::add_tick_times(const std::string& room, std::size_t count,
                                TickTimes& times) const {
  const nlohmann::json ticks = nlohmann::json::parse(get("/v1/rooms/" + room + "/ticks"))["ticks"];
  if (ticks.size() < count) fail("the server has kept too few ticks");
  for (std::size_t index = ticks.size() - count; index < ticks.size(); ++index) {
    times.took_ms.push_back(ticks[index]["took_ms"]);
    times.delay_ms.push_back(ticks[index]["delay_ms"]);
  }
}

double ServedGame::overflows() const { return udp_overflows(net::Endpoint::parse(address_).port); }

void ServedGame::stop() {
  if (!process_->stop()) fail("the server failed");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_)) {
    if (entry.path().extension() == ".tick") return;
  }
  fail("the server recorded nothing");
}

}  // namespace sametick::bench
