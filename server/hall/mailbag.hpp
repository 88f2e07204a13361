#pragma once

#include <vector>

#include "protocol/transport/datagram.hpp"
#include "protocol/transport/time.hpp"

namespace sametick::server {

/// Datagrams that wait for a room's next turn, packed end to end. It keeps its memory when it is
/// emptied, so a steady stream allocates nothing.
class Mailbag {
 public:
  void add(net::Time arrival, net::ConnectionId connection, const net::Datagram& datagram) {
    labels_.push_back({arrival, connection, datagram.path, datagram.size});
    bytes_.insert(bytes_.end(), datagram.view().begin(), datagram.view().end());
  }

  /// Calls `handle(arrival, connection, datagram)` for each, in order, and `expect(connection)` for
  /// the one after it first.
  template <typename Expect, typename Handle>
  void for_each(Expect&& expect, Handle&& handle) const {
    net::Datagram datagram;
    const std::uint8_t* next = bytes_.data();
    for (const Label& label : labels_) {
      if (&label != &labels_.back()) expect((&label + 1)->connection);
      datagram.assign(label.path, {next, label.size});
      next += label.size;
      handle(label.arrival, label.connection, datagram);
    }
  }

  void clear() {
    labels_.clear();
    bytes_.clear();
  }

  std::size_t size_bytes() const { return labels_.size() * sizeof(Label) + bytes_.size(); }

 private:
  struct Label {
    net::Time arrival;
    net::ConnectionId connection;
    net::Path path;
    std::size_t size;
  };

  std::vector<Label> labels_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace sametick::server
