#include <cstdlib>

#include "server/web/site.hpp"

namespace {

using namespace sametick;

/// The page's files are those of a folder among the seeds.
struct Served {
  websocket::Bridge bridge{{}, [] {}};
  web::Site site{web::Page(SAMETICK_FUZZ_PAGE), bridge, net::parse_subnets("10.0.0.0/8"), {}};
  http::Handlers handlers = site.handlers();
};

}  // namespace

// A request from a named proxy has all its headers read, and must not steer those of the reply.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto served = std::make_unique<Served>();
  if (!served->site.has_page()) std::abort();
  const http::Handlers& handlers = served->handlers;
  http::RequestReader reader(handlers.guard, handlers.body_limit,
                             net::Address::ipv4({10, 0, 0, 1}, 5000));
  if (size == 0 || reader.read(net::text_of({data, size})) || !reader.is_complete()) return 0;
  const http::Request& request = reader.request();
  const http::Reply reply = handlers.answer(request);
  if (!request.body.empty() || (reply.status == 101) != static_cast<bool>(reply.take_over))
    std::abort();
  if (reply.status == 101 && request.path != "/play") std::abort();
  if (reply.ok() && request.path != "/" && request.path != "/index.html") std::abort();
  for (const auto& [name, value] : reply.headers) {
    if (value.find_first_of("\r\n") != std::string::npos) std::abort();
  }
  return 0;
}
