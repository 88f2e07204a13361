#include "tests/e2e/browser_client.hpp"

#include "protocol/transport/bytes.hpp"

namespace sametick::testing {

BrowserClient::BrowserClient(client::Driver& driver, std::uint16_t port,
                             const client::Options& options, std::string_view more_headers)
    : socket(port, more_headers),
      client(client::Driver::now(), options, {{"127.0.0.1", port}}),
      timer_(driver.every(std::chrono::milliseconds(2), [this] { exchange(); })) {
  if (!socket.reply_head().starts_with("HTTP/1.1 101"))
    throw std::runtime_error(socket.reply_head());
}

void BrowserClient::exchange() {
  const client::Time now = client::Driver::now();
  while (const std::optional<WebSocketFrame> frame = reads ? socket.poll() : std::nullopt) {
    if (frame->first_byte == WebSocketFrame::binary) {
      client.handle_datagram(now, net::bytes_of(frame->payload));
    } else {
      close = frame;
    }
  }
  while (const auto outgoing = client.poll_datagram(now))
    socket.send(net::text_of(outgoing->bytes));
}

}  // namespace sametick::testing
