#include "sim/json/value_json.hpp"

#include "base/text/message.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

constexpr const char* vector_key = "$vec";

constexpr const char* map_key = "$map";

using Json = nlohmann::ordered_json;

Value number_of(const Json& json) {
  if (!json.is_number()) fail("a vec must have two numbers");
  return number_value(json.get<double>());
}

bool has_only_plain_keys(const Value& map) {
  for (std::size_t index = 0; index < map.item_count(); ++index) {
    if (map.key(index).type() != Type::text || map.key(index).text().starts_with('$')) return false;
  }
  return true;
}

Value stored_value(const Json& json, int depth);

Value stored_object(const Json& json, int depth) {
  List pairs;
  if (const auto parts = json.find(map_key); parts == json.end()) {
    for (const auto& [key, item] : json.items())
      pairs.insert(pairs.end(), {key, stored_value(item, depth + 1)});
  } else {
    for (const Json& pair : *parts) {
      if (!pair.is_array() || pair.size() != 2)
        fail("each entry of a map must be a key and an item");
      pairs.insert(pairs.end(),
                   {stored_value(pair[0], depth + 1), stored_value(pair[1], depth + 1)});
    }
  }
  return map_of_pairs(std::move(pairs));
}

Value stored_value(const Json& json, int depth) {
  if (json.is_null()) fail("only a whole state can be null");
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_float()) return number_of(json);
  if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX)
    fail(json.dump(), " is outside the range of a whole number");
  if (json.is_number()) return json.get<std::int64_t>();
  if (const auto parts = json.find(vector_key); parts != json.end()) {
    if (!parts->is_array() || parts->size() != 2) fail("a vec must have two numbers");
    return Vec{number_of(parts->at(0)).fixed(), number_of(parts->at(1)).fixed()};
  }
  if (depth == StateSpec::max_depth) refuse_depth();
  if (json.is_object()) return stored_object(json, depth);
  List items;
  for (const Json& item : json) items.push_back(stored_value(item, depth + 1));
  return items;
}

}  // namespace

nlohmann::ordered_json json_of(const Value& value) {
  switch (value.type()) {
    case Type::unset: break;
    case Type::integer: return value.integer();
    case Type::fixed: return number_in(value).value_or(0);
    case Type::map: {
      Json entries = Json::object();
      for (std::size_t index = 0; index < value.item_count(); ++index) {
        const Json key = json_of(value.key(index));
        entries[key.is_string() ? key.get<std::string>() : key.dump()] = json_of(value.item(index));
      }
      return entries;
    }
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
  if (!is_container(value)) return json_of(value);
  const bool is_object = value.type() == Type::map && has_only_plain_keys(value);
  Json items = is_object ? Json::object() : Json::array();
  for (std::size_t index = 0; index < value.item_count(); ++index) {
    const Json item = stored_json(value.item(index));
    if (is_object) {
      items[value.key(index).text()] = item;
    } else {
      items.push_back(value.type() == Type::map ? Json::array({json_of(value.key(index)), item})
                                                : item);
    }
  }
  return is_object || value.type() == Type::list ? items : Json{{map_key, items}};
}

Value value_of_stored_json(const nlohmann::ordered_json& json) {
  return json.is_null() ? Value{} : stored_value(json, 0);
}

}  // namespace sametick
