#pragma once

#include <set>
#include <vector>

#include "base/log/log.hpp"
#include "protocol/udp/subnet.hpp"
#include "server/http/server.hpp"
#include "server/web/page.hpp"
#include "server/websocket/bridge.hpp"

namespace sametick::web {

/// All that the listener for browsers offers: the page at `/`, and the WebSocket at `/play`. It
/// knows nothing of the admin API or of metrics. One thread uses it at a time.
class Site {
 public:
  /// The bridge must outlive this.
  Site(Page page, websocket::Bridge& bridge, std::vector<net::Subnet> trusted_proxies, Log log);

  bool has_page() const { return page_.is_installed(); }
  /// For a server that this outlives.
  http::Handlers handlers();

 private:
  /// A mistake in a proxy's set-up, which is logged once since any stranger can feign it.
  enum class Hint : std::uint8_t { unnamed_proxy, foreign_origin };

  http::Reply answer(const http::Request& request);
  http::Reply open_websocket(const http::Request& request);
  void hint(Hint kind, const std::string& text);

  Page page_;
  websocket::Bridge& bridge_;
  std::vector<net::Subnet> trusted_proxies_;
  Log log_;
  std::set<Hint> hints_;
};

}  // namespace sametick::web
