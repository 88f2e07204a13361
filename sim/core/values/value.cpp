#include <sametick/sim/value.hpp>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick {
namespace {

std::string_view described(Type type) {
  constexpr std::array<std::string_view, 9> descriptions{
      "nothing",  "a whole number", "a number", "true or false", "an entity",
      "a vector", "a name",         "a text",   "a list"};
  return descriptions.at(static_cast<std::size_t>(type));
}

/// The value is of another type than the wanted one.
Value converted(const Value& value, Type wanted) {
  const Type type = value.type();
  if (type == Type::integer && wanted == Type::fixed) {
    if (value.integer() < -32767 || value.integer() > 32767) {
      fail(value.integer(), " is outside the range of fixed point, -32767 to 32767");
    }
    return Fixed(static_cast<int>(value.integer()));
  }
  if (type == Type::fixed && wanted == Type::integer && value.fixed() == value.fixed().floor()) {
    return value.fixed().floor();
  }
  if (type == Type::text && wanted == Type::name) return Name(value.text());
  if (type == Type::name && wanted == Type::text) return value.name().str();
  fail("expected ", described(wanted), ", got ", to_string(value));
}

Value conform_single(Value value, Type type, std::size_t max_characters, const StateSpec& spec) {
  if (value.type() != type) value = converted(value, type);
  if (type == Type::integer || type == Type::fixed) {
    const std::int64_t below = type == Type::integer ? value.integer() : value.fixed().floor();
    const std::int64_t above = type == Type::integer ? below : -(-value.fixed()).floor();
    if (below < spec.min) fail(to_string(value), " is below the minimum of ", spec.min);
    if (above > spec.max) fail(to_string(value), " is above the maximum of ", spec.max);
  } else if (type == Type::text || type == Type::name) {
    const std::string_view text = type == Type::text ? value.text() : value.name().view();
    if (text.size() > max_characters &&
        (text.size() > 4 * max_characters || character_count(text) > max_characters)) {
      fail(quote(text), " is longer than the limit of ", max_characters, " characters");
    }
    if (!is_utf8(text)) fail(quote(text), " is not valid UTF-8");
  }
  return value;
}

}  // namespace

void Name::refuse(std::string_view text) {
  fail("the name ", quote(text), " is longer than the limit of ", max_bytes, " bytes");
}

void Value::refuse(Type wanted) const {
  fail("expected ", described(wanted), ", got ", to_string(*this));
}

std::string_view to_string(Type type) {
  constexpr std::array<std::string_view, 9> names{"unset",  "integer", "fixed", "flag", "entity",
                                                  "vector", "name",    "text",  "list"};
  return names.at(static_cast<std::size_t>(type));
}

std::string to_string(const Value& value) {
  switch (value.type()) {
    case Type::unset: break;
    case Type::integer: return std::to_string(value.integer());
    case Type::fixed: return to_string(value.fixed());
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

std::optional<double> number_in(const Value& value) {
  if (value.type() == Type::integer) return static_cast<double>(value.integer());
  if (value.type() == Type::fixed) return value.fixed().to_double();
  return std::nullopt;
}

Value conform(Value value, const StateSpec& spec) {
  constexpr std::size_t max_item_characters = 256;
  if (!value.is_set()) return value;
  if (spec.type != Type::list)
    return conform_single(std::move(value), spec.type, spec.max_size, spec);
  if (value.item_count() > spec.max_size) {
    fail("a list of ", value.item_count(), " items is longer than the limit of ", spec.max_size);
  }
  List items;
  items.reserve(value.item_count());
  value.for_each_item([&](const Value& item) {
    items.push_back(conform_single(item, spec.item_type, max_item_characters, spec));
  });
  return Value::compact(std::move(items));
}

}  // namespace sametick
