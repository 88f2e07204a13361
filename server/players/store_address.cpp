#include "server/players/store_address.hpp"

#include <libpq-fe.h>

#include "base/text/message.hpp"

namespace sametick::players {
namespace {

void check_url(const std::string& url) {
  // libpq would take a part of such a password for a host or a port, and name it in its errors.
  const std::string_view rest = std::string_view(url).substr(url.find("//") + 2);
  const std::size_t last_at = rest.rfind('@');
  if (last_at != std::string_view::npos && rest.find_first_of("@/") != last_at)
    fail("within the parts of the URL, write @ as %40 and / as %2F");
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  if (options == nullptr)
    fail("the URL must be like postgresql://USER:PASSWORD@HOST/DATABASE, with % written as %25");
  PQconninfoFree(options);
}

}  // namespace

StoreAddress StoreAddress::parse(const std::string& text, const std::filesystem::path& data) {
  constexpr std::string_view file_scheme = "sqlite:";
  if (text == "sqlite") return {.file = data / usual_file};
  if (text.starts_with(file_scheme) && text.size() > file_scheme.size())
    return {.file = text.substr(file_scheme.size()), .is_shared = true};
  if (!text.starts_with("postgresql://") && !text.starts_with("postgres://"))
    fail("the store must be sqlite, sqlite:FILE or a URL that starts with postgresql://");
  check_url(text);
  return {.url = text, .is_shared = true};
}

}  // namespace sametick::players
