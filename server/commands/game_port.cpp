#include "server/commands/game_port.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/config/game_lookup.hpp"

namespace sametick::server {
namespace {

constexpr std::size_t max_page_connections = 1024;
constexpr int free_port_tries = 32;

/// A port that is taken is a failure (status 1), and not bad usage.
net::UdpSocket listen_or_fail(const net::Endpoint& endpoint) try {
  return net::UdpSocket::listen(endpoint);
} catch (const Error& error) {
  throw std::runtime_error(error.what());
}

/// A page that cannot be read is no reason to keep terminals out.
web::Page load_page(const config::WebSettings& settings, const Log& log) try {
  const std::filesystem::path folder = settings.folder.empty() ? shipped_page() : settings.folder;
  web::Page page(folder);
  if (!page.is_installed()) {
    const bool was_asked_for = settings.address || !settings.folder.empty();
    log(was_asked_for ? LogLevel::warning : LogLevel::debug,
        join_text("the page for browsers is not installed: there is no ",
                  printable((folder / "index.html").string())));
  }
  return page;
} catch (const std::runtime_error& error) {
  log(LogLevel::warning, join_text("the page for browsers cannot be served: ", error.what()));
  return {};
}

}  // namespace

GamePort::GamePort(const net::Endpoint& listen, const config::WebSettings& web,
                   std::size_t connections_per_address, Log log, std::function<void()> wake)
    : log_(std::move(log)), given_address_(web.address), udp_(listen_or_fail(listen)) {
  if (web.is_off) return;
  web::Page page = load_page(web, log_);
  if (!page.is_installed() && !given_address_) return;

  // Strangers must leave enough descriptors for recordings and the admin API.
  const std::size_t descriptors = net::raise_descriptor_limit();
  http_limits_ = {.connections = std::min(max_page_connections, descriptors / 8),
                  .request_time = std::chrono::seconds(10),
                  .write_time = std::chrono::seconds(60)};
  // With sockets to spare, a player past the limit on connections is told so by the game.
  bridge_.emplace(
      websocket::Limits{.sockets = std::min(websocket::Limits().sockets, descriptors / 2),
                        .sockets_per_address = 2 * connections_per_address},
      std::move(wake));
  site_.emplace(std::move(page), *bridge_, web.trusted_proxies, log_);

  // The system chooses a free UDP port without looking at the TCP port of that number.
  if (listen.port != 0 || given_address_) return;
  for (int tries = 1; tries < free_port_tries && bind_web(); ++tries) udp_ = listen_or_fail(listen);
}

std::optional<std::string> GamePort::bind_web() {
  const net::Address& game = udp_.local_address();
  const net::Endpoint wanted = given_address_.value_or(net::Endpoint{game.ip_text(), game.port});
  // As for the game, no host means IPv6 and IPv4, or IPv4 alone on a machine without IPv6.
  const std::vector<std::string> hosts =
      wanted.host.empty() ? std::vector<std::string>{"::", "0.0.0.0"} : std::vector{wanted.host};
  std::string problem;
  for (const std::string& host : hosts) {
    try {
      listener_.emplace(net::Endpoint{host, wanted.port}, http_limits_);
      return std::nullopt;
    } catch (const std::runtime_error& error) {
      problem = error.what();
    }
  }
  return problem;
}

void GamePort::open_web() {
  if (!site_) return;
  if (const std::optional<std::string> problem = listener_ ? std::nullopt : bind_web()) {
    log_(LogLevel::warning,
         join_text(*problem, "; browsers cannot join, unless --web gives them another port"));
    return;
  }
  listener_->start(site_->handlers());
}

std::optional<net::Endpoint> GamePort::web_address() const {
  if (!listener_) return std::nullopt;
  net::Endpoint address = listener_->address();
  // A container's IPv6 loopback is often switched off, and its published port is IPv4.
  if (address.host == "::1" && is_on_every_address()) address.host = "127.0.0.1";
  return address;
}

bool GamePort::is_on_every_address() const {
  if (!given_address_) return udp_.local_address().is_wildcard();
  const std::optional<net::Address> numeric = net::Address::parse_ip(given_address_->host);
  return given_address_->host.empty() || (numeric && numeric->is_wildcard());
}

websocket::Metrics GamePort::websocket_metrics() const {
  return bridge_ ? bridge_->metrics() : websocket::Metrics{};
}

void GamePort::log_link(std::string_view verb) const {
  const std::optional<net::Endpoint> address = web_address();
  if (!address) return;
  if (!site_->has_page())
    return log_(LogLevel::info, join_text("the WebSocket is at ws://", address->text(), "/play"));
  log_(LogLevel::info,
       join_text(verb, " in a browser at http://", address->text(), "/",
                 is_on_every_address() ? " or at any other address of this machine" : ""));
}

}  // namespace sametick::server
