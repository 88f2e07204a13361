#include "tests/e2e/hosted.hpp"

#include <csignal>
#include <sstream>

#include "server/http/client.hpp"

namespace sametick::testing {

std::string probe_game() { return source_path("tests/e2e/probe"); }

std::vector<Json> json_lines(const std::string& text) {
  std::vector<Json> all;
  std::istringstream lines(text.substr(0, text.rfind('\n') + 1));
  for (std::string line; std::getline(lines, line);) all.push_back(Json::parse(line));
  return all;
}

void Hosted::start(Words flags, Surroundings surroundings) {
  flags.insert(flags.begin(), {"--game", probe_game()});
  server.emplace(folder.path() / "data", flags, std::move(surroundings));
}

bool Hosted::until(const std::function<bool()>& condition) {
  return eventually([&] {
    driver.run_for(std::chrono::milliseconds(5));
    return condition();
  });
}

client::Client& Hosted::join(client::Options options) {
  client::Client& client =
      driver.connect(client::Destination::parse(server->address()).resolve(), std::move(options));
  until([&] { return client.status().over() || client.status().state == client::State::playing; });
  return client;
}

Exited Hosted::stop() {
  server->child.signal(SIGTERM);
  until([&] { return !server->child.is_running(); });
  return server->child.wait();
}

http::Reply Hosted::send(const http::Request& request) const {
  return http::send(net::Endpoint::parse(server->field("http")), request, std::chrono::seconds(60));
}

http::Reply Hosted::call(const std::string& method, const std::string& path,
                         const Json& body) const {
  const std::string token = file_bytes(server->data / "admin.token");
  return send(
      {method, path, method == "GET" ? "" : body.dump(), token.substr(0, token.find('\n'))});
}

Json Hosted::room(const std::string& name) const {
  return Json::parse(call("GET", "/v1/rooms/" + http::encode_segment(name)).body);
}

double Hosted::metric(const std::string& sample) const {
  const std::string page = send({"GET", "/metrics"}).body;
  const std::size_t place = page.find('\n' + sample + ' ');
  if (place == std::string::npos) throw std::runtime_error("no " + sample + " in:\n" + page);
  return std::stod(page.substr(place + sample.size() + 2));
}

}  // namespace sametick::testing
