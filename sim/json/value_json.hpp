#pragma once

#include <nlohmann/json.hpp>

#include <sametick/sim/value.hpp>

namespace sametick {

/// Numbers are exact. An entity is its id, a vector `[x, y]`, a map an object, and none or unset is
/// null.
nlohmann::ordered_json json_of(const Value& value);

/// As a store keeps a saved state. Unlike with json_of, a vector is `{"$vec":[x,y]}`, and a map
/// whose keys are not all plain texts is `{"$map":[[key,item],...]}`.
nlohmann::ordered_json stored_json(const Value& value);
/// A name comes back as a text. Throws Error for JSON that no state can hold.
Value value_of_stored_json(const nlohmann::ordered_json& json);

}  // namespace sametick
