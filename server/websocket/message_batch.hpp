#pragma once

#include <span>
#include <vector>

#include "protocol/transport/datagram.hpp"

namespace sametick::websocket {

/// Datagrams that wait to be sent, each framed as a message. It keeps its memory when it is
/// cleared, so a steady stream allocates nothing.
class MessageBatch {
 public:
  /// Messages in a row for one peer, which take one system call and are sent or discarded together.
  struct Write {
    net::Address peer;
    std::size_t datagrams = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  /// This many hold all of a frame's snapshots.
  static constexpr std::size_t datagrams_per_write = 4;

  void add(const net::Datagram& datagram);
  void clear();

  std::size_t datagrams() const { return datagrams_; }
  std::span<const Write> writes() const { return writes_; }
  net::ByteView frames_of(const Write& write) const {
    return net::ByteView(frames_).subspan(write.offset, write.size);
  }

 private:
  std::vector<Write> writes_;
  net::Bytes frames_;
  std::size_t datagrams_ = 0;
};

}  // namespace sametick::websocket
