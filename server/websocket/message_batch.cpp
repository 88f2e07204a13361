#include "server/websocket/message_batch.hpp"

#include "server/websocket/frames.hpp"

namespace sametick::websocket {

void MessageBatch::add(const net::Datagram& datagram) {
  if (writes_.empty() || writes_.back().peer != datagram.path.remote ||
      writes_.back().datagrams == datagrams_per_write)
    writes_.push_back({.peer = datagram.path.remote, .offset = frames_.size()});
  append_message(frames_, datagram.view());
  Write& write = writes_.back();
  write.size = frames_.size() - write.offset;
  ++write.datagrams;
  ++datagrams_;
}

void MessageBatch::clear() {
  writes_.clear();
  frames_.clear();
  datagrams_ = 0;
}

}  // namespace sametick::websocket
