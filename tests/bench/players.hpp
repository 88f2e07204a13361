#pragma once

#include <functional>
#include <memory>
#include <string>

#include <sametick/client/driver.hpp>

namespace sametick::bench {

/// The clients of one server, each with a socket of its own on loopback.
class Players {
 public:
  struct Totals {
    double datagrams_up = 0;
    double bytes_up = 0;
    double datagrams_down = 0;
    double bytes_down = 0;
    double snapshots = 0;
  };

  Players() = default;
  Players(const Players&) = delete;
  Players& operator=(const Players&) = delete;
  virtual ~Players() = default;

  /// Throws if a client has been dropped.
  virtual void run_for(client::Duration duration) = 0;
  virtual std::size_t count() const = 0;
  virtual Totals totals() const = 0;
};

using OnSnapshot = std::function<void(std::size_t index, client::Client& client)>;

/// Clients of the client library, which walk about as RestlessPlayers or else stand still.
std::unique_ptr<Players> real_players(const std::string& address, std::size_t count, bool walk,
                                      OnSnapshot on_snapshot);
/// LoadClients. With `rooms`, they are dealt out to rooms that are named by number.
std::unique_ptr<Players> load_players(const std::string& address, std::size_t count,
                                      std::size_t rooms = 0);
/// The same, each on a WebSocket.
std::unique_ptr<Players> websocket_players(const std::string& address, std::size_t count);

}  // namespace sametick::bench
