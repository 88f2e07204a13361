#pragma once

#include <nlohmann/json.hpp>

#include <cstdio>

namespace sametick {

/// Writes one line to standard output. It is valid JSON, and plain ASCII, whatever the texts in it
/// hold.
inline void print_json(const nlohmann::ordered_json& json) {
  std::puts(json.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace).c_str());
}

}  // namespace sametick
