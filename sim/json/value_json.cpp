#include "sim/json/value_json.hpp"

#include <cmath>

#include "base/text/message.hpp"

namespace sametick {
namespace {

constexpr const char* vector_key = "$vec";

Fixed fixed_of(const nlohmann::ordered_json& json) {
  if (!json.is_number()) fail("a vec must have two numbers");
  if (!(std::abs(json.get<double>()) < 32768))
    fail(json.dump(), " is outside the range of a number");
  return Fixed::from_double(json.get<double>());
}

Value single_value_of(const nlohmann::ordered_json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_float()) return fixed_of(json);
  if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX)
    fail(json.dump(), " is outside the range of a whole number");
  if (json.is_number()) return json.get<std::int64_t>();
  const auto parts = json.is_object() && json.size() == 1 ? json.find(vector_key) : json.end();
  if (parts == json.end() || !parts->is_array() || parts->size() != 2)
    fail("no state can hold this ", json.type_name(), " here");
  return Vec{fixed_of(parts->at(0)), fixed_of(parts->at(1))};
}

}  // namespace

nlohmann::ordered_json json_of(const Value& value) {
  using Json = nlohmann::ordered_json;
  switch (value.type()) {
    case Type::unset: break;
    case Type::integer: return value.integer();
    case Type::fixed: return value.fixed().to_double();
    case Type::flag: return value.flag();
    case Type::entity: return value.entity() ? Json(value.entity().value) : Json();
    case Type::vector:
      return Json::array({value.vector().x.to_double(), value.vector().y.to_double()});
    case Type::name: return value.name().str();
    case Type::text: return value.text();
    case Type::list: {
      Json items = Json::array();
      value.for_each_item([&](const Value& item) { items.push_back(json_of(item)); });
      return items;
    }
  }
  return nullptr;
}

nlohmann::ordered_json stored_json(const Value& value) {
  if (value.type() == Type::vector) return {{vector_key, json_of(value)}};
  if (value.type() != Type::list) return json_of(value);
  auto items = nlohmann::ordered_json::array();
  value.for_each_item([&](const Value& item) { items.push_back(stored_json(item)); });
  return items;
}

Value value_of_stored_json(const nlohmann::ordered_json& json) {
  if (json.is_null()) return {};
  if (!json.is_array()) return single_value_of(json);
  List items;
  for (const auto& item : json) items.push_back(single_value_of(item));
  return items;
}

}  // namespace sametick
