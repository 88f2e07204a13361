#pragma once

#include "tests/support/child.hpp"

namespace sametick::testing {

using Words = std::vector<std::string>;

/// The real `sametick-server serve`, on free loopback ports, once it listens.
class Served {
 public:
  /// Throws its complaint if it does not start.
  explicit Served(std::filesystem::path folder, const Words& flags = {},
                  Surroundings surroundings = {});

  /// Of the line that it printed when it was ready.
  std::string field(const std::string& name) const;
  std::string address() const { return field("address"); }
  std::string port() const { return address().substr(address().rfind(':') + 1); }

  /// Runs `sametick-server admin` on it.
  Exited admin(Words words) const;
  /// With SIGTERM.
  Exited stop();

  const std::filesystem::path data;
  Child child;
};

}  // namespace sametick::testing
