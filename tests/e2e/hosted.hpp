#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sametick/client/driver.hpp>

#include "server/http/message.hpp"
#include "tests/support/served.hpp"

namespace sametick::testing {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

std::string probe_game();
std::vector<Json> json_lines(const std::string& text);

/// A real server of the game `probe`, with clients in this process.
class Hosted : public ::testing::Test {
 protected:
  void start(Words flags = {}, Surroundings surroundings = {});
  /// Lets the clients run until the condition holds, for a minute at most.
  bool until(const std::function<bool()>& condition);
  /// Returns once it plays, or never will.
  client::Client& join(client::Options options = {});
  /// With SIGTERM, while the clients run.
  Exited stop();

  http::Reply send(const http::Request& request) const;
  /// With the right token.
  http::Reply call(const std::string& method, const std::string& path,
                   const Json& body = Json::object()) const;
  Json room(const std::string& name = "main") const;
  /// The value of the sample that has this name and these labels.
  double metric(const std::string& sample) const;

  ScratchFolder folder;
  std::optional<Served> server;
  client::Driver driver;
};

}  // namespace sametick::testing
