#pragma once

#include <nlohmann/json.hpp>

#include <sametick/sim/value.hpp>

namespace sametick {

/// Numbers are exact. An entity is its id, a vector `[x, y]`, and none or unset is null.
nlohmann::ordered_json json_of(const Value& value);

}  // namespace sametick
