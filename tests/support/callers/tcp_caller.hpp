#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/files/descriptor.hpp"

namespace sametick::testing {

/// A connection to a port on loopback, which sends whatever it is given.
class TcpCaller {
 public:
  /// It comes from 127.0.0.`host`.
  explicit TcpCaller(std::uint16_t port, std::string_view first_bytes = {}, std::uint8_t host = 1);

  int descriptor() const { return socket_.get(); }

  /// Returns false if the other end has gone.
  bool send(std::string_view bytes) const;
  /// Waits for some bytes. It gives none at the end.
  std::string read_some() const;
  std::string read_all() const;
  /// Whether a read would not wait.
  bool has_news() const { return wait_readable(socket_.get(), 0); }

 private:
  Descriptor socket_;
};

}  // namespace sametick::testing
