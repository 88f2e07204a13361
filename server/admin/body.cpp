#include "server/admin/body.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"

namespace sametick::server {

Body::Body(const std::string& text, int max_depth) {
  const auto shallow = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > max_depth) fail("the body is nested more than ", max_depth, " deep");
    return true;
  };
  fields_ = text.empty() ? Json::object() : Json::parse(text, shallow, false);
  if (!fields_.is_object()) fail("the body must be a JSON object");
}

void Body::allow_only(const std::vector<std::string>& fields) const {
  for (const auto& [name, value] : fields_.items()) {
    if (std::find(fields.begin(), fields.end(), name) == fields.end())
      fail("there is no field ", quote(name), suggest(name, fields));
  }
}

std::string Body::text(const char* field, std::size_t max_characters, const char* fallback) const {
  const auto found = fields_.find(field);
  if (found == fields_.end() && fallback != nullptr) return fallback;
  std::string text = found != fields_.end() && found->is_string() ? found->get<std::string>() : "";
  if (text.empty() || character_count(text) > max_characters || printable(text) != text)
    fail(quote(field), " must be a line of 1 to ", max_characters, " characters");
  return text;
}

double Body::number(const char* field, double min, double max,
                    std::optional<double> fallback) const {
  const auto found = fields_.find(field);
  if (found == fields_.end() && fallback) return *fallback;
  if (found == fields_.end() || !found->is_number() || *found < min || *found > max)
    throw Error(fmt::format("\"{}\" must be a number from {} to {}", field, min, max));
  return found->get<double>();
}

bool Body::truth(const char* field) const {
  const auto found = fields_.find(field);
  if (found != fields_.end() && !found->is_boolean()) fail(quote(field), " must be true or false");
  return found != fields_.end() && found->get<bool>();
}

}  // namespace sametick::server
