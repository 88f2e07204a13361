#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <vector>

#include "base/json/json_text.hpp"

namespace sametick::server {

using Json = nlohmann::ordered_json;

/// The JSON object that came with a request. Each function throws an Error that names the field.
class Body {
 public:
  static constexpr int usual_depth = 4;
  /// It is far more than any saved value has, and far less than would use up a thread's stack.
  static constexpr int import_depth = 64;

  /// An empty text is an empty object.
  explicit Body(const std::string& text, int max_depth = usual_depth);

  /// Refuses any other field, so that a misspelt one is not passed over.
  void allow_only(const std::vector<std::string>& fields) const;
  const Json& fields() const { return fields_; }

  /// One line, which is not empty unless there is a fallback.
  std::string text(const char* field, std::size_t max_characters,
                   const char* fallback = nullptr) const;
  double number(const char* field, double min, double max,
                std::optional<double> fallback = {}) const;
  bool truth(const char* field) const;

 private:
  Json fields_;
};

}  // namespace sametick::server
