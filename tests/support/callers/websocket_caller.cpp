#include "tests/support/callers/websocket_caller.hpp"

#include <stdexcept>

namespace sametick::testing {
namespace {

std::string network_order(std::size_t number, int bytes) {
  std::string text;
  for (int shift = 8 * (bytes - 1); shift >= 0; shift -= 8)
    text += static_cast<char>(number >> shift);
  return text;
}

}  // namespace

WebSocketFrame WebSocketFrame::closing(std::uint16_t status) {
  return {close, network_order(status, 2)};
}

std::optional<WebSocketFrame> WebSocketFrame::take(std::string& bytes) {
  const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(bytes[index]); };
  if (bytes.size() < 2) return std::nullopt;
  if (byte(1) > 126) throw std::runtime_error("the server's frame is masked or too long");
  const std::size_t header = byte(1) == 126 ? 4 : 2;
  if (bytes.size() < header) return std::nullopt;
  const std::size_t size = header == 4 ? byte(2) * 256U + byte(3) : byte(1);
  if (header == 4 && size < 126) throw std::runtime_error("the server's length is not minimal");
  if (bytes.size() < header + size) return std::nullopt;
  WebSocketFrame frame{byte(0), bytes.substr(header, size)};
  bytes.erase(0, header + size);
  return frame;
}

std::string WebSocketFrame::masked() const {
  constexpr std::string_view mask = "\x37\xfa\x21\x3d";
  const std::size_t size = payload.size();
  std::string frame(1, static_cast<char>(first_byte));
  if (size < 126) {
    frame += static_cast<char>(0x80 | size);
  } else {
    frame += size <= UINT16_MAX ? '\xfe' : '\xff';
    frame += network_order(size, size <= UINT16_MAX ? 2 : 8);
  }
  frame += mask;
  for (std::size_t index = 0; index < size; ++index)
    frame += static_cast<char>(payload[index] ^ mask[index % mask.size()]);
  return frame;
}

std::string websocket_request(std::string_view more_headers) {
  std::string request =
      "GET /play HTTP/1.1\r\nHost: game.example\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n";
  return request.append(more_headers).append("\r\n");
}

WebSocketCaller::WebSocketCaller(std::uint16_t port, std::string_view more_headers)
    : tcp(port, websocket_request(more_headers)) {
  constexpr std::string_view blank_line = "\r\n\r\n";
  while (unread_.find(blank_line) == std::string::npos) {
    if (!read_more()) throw std::runtime_error("the handshake got no reply");
  }
  reply_head_ = unread_.substr(0, unread_.find(blank_line) + blank_line.size());
  unread_.erase(0, reply_head_.size());
}

bool WebSocketCaller::read_more() {
  const std::string bytes = tcp.read_some();
  unread_ += bytes;
  return !bytes.empty();
}

std::optional<WebSocketFrame> WebSocketCaller::poll() {
  std::optional<WebSocketFrame> frame = WebSocketFrame::take(unread_);
  while (!frame && tcp.has_news() && read_more()) frame = WebSocketFrame::take(unread_);
  return frame;
}

std::optional<WebSocketFrame> WebSocketCaller::next() {
  std::optional<WebSocketFrame> frame = WebSocketFrame::take(unread_);
  while (!frame && read_more()) frame = WebSocketFrame::take(unread_);
  return frame;
}

}  // namespace sametick::testing
