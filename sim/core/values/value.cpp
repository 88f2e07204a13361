#include <sametick/sim/value.hpp>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

std::string_view described(Type type) {
  constexpr std::array<std::string_view, 10> descriptions{
      "nothing",  "a whole number", "a number", "true or false", "an entity",
      "a vector", "a name",         "a text",   "a list",        "a record or a map"};
  return descriptions.at(static_cast<std::size_t>(type));
}

std::string number_text(std::int64_t steps) {
  const std::int64_t size = std::abs(steps);
  return join_text(steps < 0 ? "-" : "", size / Fixed::scale,
                   to_string(Fixed::from_raw(size % Fixed::scale)).substr(1));
}

std::string map_text(const Value& map) {
  std::string text = "{";
  for (std::size_t index = 0; index < map.item_count(); ++index) {
    const std::string key = path_step(map, map.key(index));
    text += join_text(index > 0 ? ", " : "", key.substr(key.starts_with('.') ? 1 : 0), " = ",
                      to_string(map.item(index)));
  }
  return text + "}";
}

}  // namespace

void Name::refuse(std::string_view text) {
  fail("the name ", quote(text), " is longer than the limit of ", max_bytes, " bytes");
}

Value Value::from_steps(std::int64_t steps) {
  if (const Fixed narrow = Fixed::from_raw(steps); narrow.raw == steps) return narrow;
  if (steps <= -number_limit * Fixed::scale || steps >= number_limit * Fixed::scale)
    fail("a number must be between -", number_limit, " and ", number_limit);
  Value value;
  value.data_ = Wide{steps};
  return value;
}

void Value::refuse(Type wanted) const {
  if (wanted == Type::fixed && type() == wanted)
    fail(to_string(*this), " is outside the range of fixed point, -32768 to 32768");
  fail("expected ", described(wanted), ", got ", to_string(*this));
}

std::string_view to_string(Type type) {
  constexpr std::array<std::string_view, 10> names{"unset",  "integer", "fixed", "flag", "entity",
                                                   "vector", "name",    "text",  "list", "map"};
  return names.at(static_cast<std::size_t>(type));
}

std::string to_string(const Value& value) {
  switch (value.type()) {
    case Type::unset: break;
    case Type::integer: return std::to_string(value.integer());
    case Type::fixed: return number_text(value.steps());
    case Type::map: return map_text(value);
    case Type::flag: return value.flag() ? "true" : "false";
    case Type::entity: return value.entity() ? join_text("#", value.entity().value) : "none";
    case Type::vector: return to_string(value.vector());
    case Type::name: return value.name().empty() ? "none" : printable(value.name().view());
    case Type::text: return quote(value.text());
    case Type::list: {
      std::string text = "[";
      value.for_each_item([&](const Value& item) {
        text.append(text.size() > 1 ? ", " : "").append(to_string(item));
      });
      return text.append("]");
    }
  }
  return "unset";
}

Value number_value(double number) {
  constexpr auto limit = static_cast<double>(Value::number_limit);
  if (!(number > -limit && number < limit))
    fail("a number that is not whole must be between -", Value::number_limit, " and ",
         Value::number_limit);
  if (number > -32768 && number < 32768) return Fixed::from_double(number);
  return Value::from_steps(
      Fixed::divide(static_cast<std::int64_t>(number * (2 * Fixed::scale)), 2));
}

std::optional<double> number_in(const Value& value) {
  if (value.type() == Type::integer) return static_cast<double>(value.integer());
  if (value.type() == Type::fixed) return static_cast<double>(value.steps()) / Fixed::scale;
  return std::nullopt;
}

}  // namespace sametick
