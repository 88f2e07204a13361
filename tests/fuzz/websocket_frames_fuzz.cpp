#include <cstdlib>

#include "protocol/transport/datagram.hpp"
#include "server/websocket/frames.hpp"

namespace {

using namespace sametick;

struct Outcome {
  bool is_open = true;
  std::vector<net::Bytes> messages;
};

Outcome read_in_pieces(net::ByteView bytes, std::size_t piece_bytes) {
  websocket::FrameReader reader;
  Outcome outcome;
  const auto keep = [&](net::ByteView message) {
    if (message.size() > net::max_datagram_bytes) std::abort();
    outcome.messages.push_back(net::copy_of(message));
  };
  net::Bytes replies;
  for (std::size_t start = 0; start < bytes.size(); start += piece_bytes) {
    const std::size_t count = std::min(piece_bytes, bytes.size() - start);
    outcome.is_open = reader.read(bytes.subspan(start, count), keep, replies) ==
                      websocket::FrameReader::State::open;
  }
  // A client must not get back more than it sent, apart from one close.
  constexpr std::size_t close_bytes = 4;
  if (replies.size() > bytes.size() + close_bytes) std::abort();
  return outcome;
}

}  // namespace

// Frames that come in pieces must give the messages that they give in one.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Outcome whole = read_in_pieces({data, size}, size);
  const Outcome pieces = read_in_pieces({data, size}, 1 + size % 7);
  if (whole.messages != pieces.messages) std::abort();
  if (whole.is_open == pieces.is_open) return 0;

  // The library finds bad UTF-8 in a close sooner or later, depending on the pieces. So the input
  // must have stopped inside a close, which these otherwise harmless frames then complete.
  net::Bytes longer(data, data + size);
  for (int count = 0; count < 21; ++count) longer.insert(longer.end(), {0x82, 0x80, 0, 0, 0, 0});
  if (read_in_pieces(longer, whole.is_open ? size : 1 + size % 7).is_open) std::abort();
  return 0;
}
