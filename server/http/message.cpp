#include "server/http/message.hpp"

#include "base/text/ascii.hpp"

namespace sametick::http {

std::optional<std::string_view> ReceivedHeaders::find(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

std::vector<std::string_view> ReceivedHeaders::list(std::string_view name) const {
  std::vector<std::string_view> items;
  for (std::string_view rest = find(name).value_or(""); !rest.empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    if (const std::string_view item = trimmed(rest.substr(0, comma)); !item.empty())
      items.push_back(item);
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  return items;
}

}  // namespace sametick::http
