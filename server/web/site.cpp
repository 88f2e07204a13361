#include "server/web/site.hpp"

#include <algorithm>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "protocol/udp/event_loop.hpp"
#include "server/web/forwarding.hpp"
#include "server/websocket/accept_key.hpp"

namespace sametick::web {
namespace {

constexpr const char* content_security_policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

http::Reply refusal(int status, std::string_view why, http::Headers headers = {}) {
  return {.status = status,
          .body = join_text(why, "\n"),
          .type = "text/plain; charset=utf-8",
          .headers = std::move(headers)};
}

bool asks_for_websocket(const http::Request& request) {
  return request.wants_upgrade && request.headers.find("sec-websocket-version") == "13" &&
         std::ranges::any_of(request.headers.list("upgrade"), [](std::string_view protocol) {
           return ascii_lower_case(protocol) == "websocket";
         });
}

/// A browser lets any site open a WebSocket to any server, and only says which site it was. Without
/// this check, a site could use its visitors' addresses, and reach into their private networks.
bool is_same_origin(std::string_view origin, std::string_view host) {
  const std::string site = ascii_lower_case(origin);
  const std::string server = ascii_lower_case(host);
  // An origin never has its scheme's usual port, and a proxy may have added that to the host.
  return site == "http://" + server || site + ":80" == "http://" + server ||
         site == "https://" + server || site + ":443" == "https://" + server;
}

}  // namespace

Site::Site(Page page, websocket::Bridge& bridge, std::vector<net::Subnet> trusted_proxies, Log log)
    : page_(std::move(page)),
      bridge_(bridge),
      trusted_proxies_(std::move(trusted_proxies)),
      log_(std::move(log)) {}

http::Handlers Site::handlers() {
  return {.guard = [](const http::Request& request) -> std::optional<http::Reply> {
            if (request.method == "GET") return std::nullopt;
            return refusal(405, "Only GET and HEAD are served here.", {{"Allow", "GET, HEAD"}});
          },
          .answer = [this](const http::Request& request) { return answer(request); },
          .body_limit = [](const http::Request& /*request*/) { return std::size_t{0}; },
          .answers_may_wait = false,
          .headers = {{"Content-Security-Policy", content_security_policy},
                      {"X-Content-Type-Options", "nosniff"},
                      {"Referrer-Policy", "no-referrer"}}};
}

http::Reply Site::answer(const http::Request& request) {
  if (request.path == "/play") return open_websocket(request);
  if (std::optional<http::Reply> file = page_.answer(request)) return std::move(*file);
  return refusal(
      404, has_page() ? "There is no such file." : "The page is not installed on this server.");
}

// The checks are those of section 4.2.1 of RFC 6455.
http::Reply Site::open_websocket(const http::Request& request) {
  const http::ReceivedHeaders& headers = request.headers;
  if (!asks_for_websocket(request)) {
    return refusal(426, "This is the game's WebSocket, which speaks version 13.",
                   {{"Upgrade", "websocket"}, {"Sec-WebSocket-Version", "13"}});
  }
  const std::optional<std::string_view> host = headers.find("host");
  const std::optional<std::string> accept =
      websocket::accept_key(headers.find("sec-websocket-key").value_or(""));
  if (!host || !accept) return refusal(400, "A WebSocket needs a Host and a Sec-WebSocket-Key.");
  if (const auto origin = headers.find("origin"); origin && !is_same_origin(*origin, *host)) {
    hint(Hint::foreign_origin,
         join_text("refused a WebSocket to ", quote(*host), " from a page at ", quote(*origin),
                   "; if that is yours, have its proxy pass on the Host header"));
    return refusal(403, "Only this server's own page may open its WebSocket.");
  }

  if (headers.find("x-forwarded-for") && !is_trusted_proxy(request.peer, trusted_proxies_)) {
    hint(Hint::unnamed_proxy,
         join_text("X-Forwarded-For from ", request.peer.ip_text(),
                   " is not believed, so all who come through it have that address; if it is your "
                   "proxy, name it in trusted_proxies"));
  }
  const std::optional<net::Address> client = client_address(request, trusted_proxies_);
  if (!client) return refusal(400, "X-Forwarded-For must hold numeric addresses.");
  if (const std::optional<websocket::Rejection> limit = bridge_.check_limits(*client)) {
    return limit == websocket::Rejection::address_limit
               ? refusal(429, "This address has too many WebSockets.")
               : refusal(503, "This server has too many WebSockets.");
  }
  return {.status = 101,
          .headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Accept", *accept}},
          .take_over = [this, address = *client](Descriptor socket) {
            bridge_.adopt(net::EventLoop::now(), std::move(socket), address);
          }};
}

void Site::hint(Hint kind, const std::string& text) {
  if (hints_.insert(kind).second) log_(LogLevel::warning, text);
}

}  // namespace sametick::web
